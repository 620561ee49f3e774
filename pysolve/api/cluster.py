"""Jobs on a Dask cluster. Each runs in a child of a Dask worker, so that it can be stopped."""

import logging
import os
import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from queue import Empty, SimpleQueue
from typing import Any

from pysolve import __version__
from pysolve.host.pool import POLL_SECONDS, Job, run_locally
from pysolve.model.errors import EngineError, InputError
from pysolve.model.limits import budget

CONNECT_SECONDS = 10.0
# For a first worker, a replacement, or a sign of life.
WAIT_SECONDS = 20.0
_SECONDS_BEFORE_NOTE = 5.0
_SECONDS_BETWEEN_ROLL_CALLS = 1.0
_ATTEMPTS = 3
_SAME_VERSION = f"install pysolve {__version__} and SWI-Prolog on the scheduler and on every worker"


def run_on_cluster(jobs: Sequence[Job], address: str) -> Generator[tuple[int, Any] | None, None, None]:
    """As `run_locally`. The jobs of a worker that is lost, silent or faulty go to the others."""
    with _without_tracebacks(), _connect(address) as client:
        try:
            yield from _Run(client, address, jobs).outcomes()
        except (CancelledError, OSError):
            raise _lost(address) from None


class _Workers:
    """Which workers can be given jobs, and what became of the others."""

    def __init__(self, address: str) -> None:
        self.usable: set[str] = set()
        self.silent: set[str] = set()
        self._address = address
        self._troubles: dict[str, str] = {}
        self._faulty: set[str] = set()
        # The scheduler's time of each one's last heartbeat, and ours of when that changed.
        self._heard: dict[str, tuple[float, float]] = {}
        self._last_usable = time.monotonic()
        self._waiting = False
        try:
            self.patience = float(os.environ.get("PYSOLVE_CLUSTER_WAIT") or WAIT_SECONDS)
        except ValueError:
            raise InputError("PYSOLVE_CLUSTER_WAIT must be a number of seconds") from None

    def roll_call(self, present: Mapping[str, Any]) -> None:
        now = time.monotonic()
        for worker in self._heard.keys() - present.keys():
            self.report(worker, "has left the cluster")
            del self._heard[worker]
        for worker, facts in present.items():
            if worker not in self._heard or self._heard[worker][0] != facts["last_seen"]:
                self._heard[worker] = facts["last_seen"], now
        self.silent = {worker for worker, (_, since) in self._heard.items() if now - since > self.patience}
        for worker in self.silent:
            self.report(worker, "has stopped answering")
        self.usable = present.keys() - self.silent - self._faulty
        if self.usable:
            self._last_usable, self._waiting = now, False
        elif present or now - self._last_usable > self.patience:
            raise self._none_left()
        elif now - self._last_usable > _SECONDS_BEFORE_NOTE and not self._waiting:
            self._waiting = True
            budget().watcher.note(f"the cluster at {self._address} has no workers yet; waiting for one")

    def rule_out(self, worker: str, reason: str) -> None:
        self._faulty.add(worker)
        self.usable.discard(worker)
        self.report(worker, f"cannot run pysolve: {reason}")

    def report(self, worker: str, trouble: str) -> None:
        if worker not in self._troubles:
            self._troubles[worker] = trouble
            budget().watcher.note(f"the worker {worker} {trouble}")

    def _none_left(self) -> EngineError:
        lines = [f"the cluster at {self._address} has no worker that can take a task"]
        lines += [f"  {worker} {trouble}" for worker, trouble in self._troubles.items()]
        waiting = f"start one with `dask worker {self._address}`; PYSOLVE_CLUSTER_WAIT=SECONDS waits longer"
        return EngineError("\n".join(lines), hint=_SAME_VERSION if self._faulty else waiting)


class _Run:
    def __init__(self, client: Any, address: str, jobs: Sequence[Job]) -> None:
        self._client, self._address, self._jobs = client, address, jobs
        self._workers = _Workers(address)
        self._finished: SimpleQueue[Any] = SimpleQueue()
        self._pending: dict[str, tuple[int, Any]] = {}
        # The workers to which a job that is tried again has been confined.
        self._confined: dict[str, set[str]] = {}
        self._failed_on: defaultdict[int, list[str]] = defaultdict(list)

    def outcomes(self) -> Iterator[tuple[int, Any] | None]:
        self._submit(range(len(self._jobs)))
        next_roll_call = 0.0
        while self._pending:
            if self._client.status != "running":
                raise _lost(self._address)
            if time.monotonic() > next_roll_call:
                self._roll_call()
                next_roll_call = time.monotonic() + _SECONDS_BETWEEN_ROLL_CALLS
            try:
                future = self._finished.get(timeout=POLL_SECONDS)
            except Empty:
                yield None
            else:
                yield self._outcome(future) if future.key in self._pending else None

    def _submit(self, indices: Sequence[int], workers: set[str] | None = None) -> None:
        sealed = [_Sealed(self._jobs[index]) for index in indices]
        where = sorted(workers) if workers else None
        futures = self._client.map(_run_remotely, sealed, version=__version__, pure=False, workers=where)
        for index, future in zip(indices, futures, strict=True):
            self._pending[future.key] = index, future
            if workers:
                self._confined[future.key] = set(workers)
            future.add_done_callback(self._finished.put)

    def _withdraw(self, key: str) -> int:
        index, future = self._pending.pop(key)
        self._confined.pop(key, None)
        future.release()
        return index

    def _move_on(self, key: str) -> None:
        self._submit([self._withdraw(key)], self._workers.usable)

    def _ask(self, question: Callable[..., Any], **arguments: Any) -> Any:
        """A scheduler that hangs counts as lost."""
        return self._client.sync(question, callback_timeout=max(self._workers.patience, 10), **arguments)

    def _roll_call(self) -> None:
        scheduler, workers = self._client.scheduler, self._workers
        workers.roll_call(self._ask(scheduler.identity)["workers"])
        stranded = {key for key, allowed in self._confined.items() if not allowed & workers.usable}
        if workers.silent:
            stranded.update(*self._ask(scheduler.processing, workers=sorted(workers.silent)).values())
        for key in stranded & self._pending.keys() if workers.usable else ():
            self._move_on(key)

    def _outcome(self, future: Any) -> tuple[int, Any] | None:
        """None if the job is being tried again."""
        from distributed import KilledWorker

        try:
            worker, outcome = future.result(timeout=max(self._workers.patience, 10))
        except KilledWorker as death:
            message = f"each worker that took this task died, and the last was {death.last_worker.address}"
            return self._withdraw(future.key), EngineError(message)
        except Exception as error:
            if future.status == "error":
                self._blame(future.key, error.message if isinstance(error, EngineError) else str(error))
            elif future.status == "cancelled":
                raise _lost(self._address) from None
            self._roll_call()
            if future.key in self._pending:
                self._move_on(future.key)
            return None
        index = self._withdraw(future.key)
        if isinstance(outcome, EngineError):
            failed = self._failed_on[index] = [*self._failed_on[index], worker]
            if len(failed) < _ATTEMPTS and (others := self._workers.usable.difference(failed)):
                self._workers.report(worker, f"failed at a task, which goes to another: {outcome.message}")
                self._submit([index], others)
                return None
            outcome = EngineError(f"on {' and '.join(sorted(failed))}: {outcome.message}", hint=outcome.hint)
        return index, outcome

    def _blame(self, key: str, reason: str) -> None:
        try:
            culprits = self._client.run_on_scheduler(_erred_on, key)
        except Exception:
            culprits = []
        if not culprits:
            raise EngineError(f"the cluster cannot run pysolve: {reason}", hint=_SAME_VERSION)
        for worker in culprits:
            self._workers.rule_out(worker, reason)


def _erred_on(key: str, dask_scheduler: Any) -> list[str]:
    return list(dask_scheduler.tasks[key].erred_on or ())


class _Sealed:
    """Dask looks inside tuples for tasks of its own, but leaves other objects alone."""

    def __init__(self, job: Job) -> None:
        self.job = job


@contextmanager
def _without_tracebacks() -> Iterator[None]:
    """Dask's client logs several when it loses the scheduler, which we report in one line."""

    def wanted(record: logging.LogRecord) -> bool:
        return record.exc_info is None

    logger = logging.getLogger("distributed.client")
    logger.addFilter(wanted)
    try:
        yield
    finally:
        logger.removeFilter(wanted)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise EngineError("--cluster needs Dask", hint="pip install 'pysolve-games[cluster]'") from None
    hint = "give the address that `dask scheduler` prints, as in tcp://HOST:8786"
    # With no address, Dask would start a cluster of its own.
    if not isinstance(address, str) or not address.strip():
        raise InputError(f"{address!r} is not the address of a Dask scheduler", hint=hint)
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError):
        raise InputError(f"{address!r} is not the address of a Dask scheduler", hint=hint) from None
    except OSError:
        raise EngineError(f"no Dask scheduler answers at {address}", hint=hint) from None


def _lost(address: str) -> EngineError:
    return EngineError(f"the connection to the Dask scheduler at {address} was lost")


def _run_remotely(sealed: _Sealed, version: str) -> tuple[str, Any]:
    from distributed import get_worker

    if version != __version__:
        raise EngineError(f"it has version {__version__}, not {version}")
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with closing(run_locally([sealed.job], 1)) as running:
        for finished in running:
            if finished is not None:
                return worker.address, finished[1]
            # Dask cannot stop a thread, and only marks a task that nobody waits for.
            if task.state == "cancelled":
                break
    return worker.address, EngineError("the cluster cancelled this task")
