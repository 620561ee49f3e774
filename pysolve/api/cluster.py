"""Jobs on a Dask cluster. Each runs in a child of a Dask worker, so that it can be stopped."""

import time
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from queue import Empty, SimpleQueue
from typing import Any

from pysolve import __version__
from pysolve.host.dask import SAME_VERSION, Workers, connected, connection_lost
from pysolve.host.pool import POLL_SECONDS, Job, run_locally
from pysolve.model.errors import EngineError

_SECONDS_BETWEEN_ROLL_CALLS = 1.0
_ATTEMPTS = 3


def run_on_cluster(jobs: Sequence[Job], address: str) -> Generator[tuple[int, Any] | None, None, None]:
    """As `run_locally`. The jobs of a worker that is lost, silent or faulty go to the others."""
    with connected(address) as client:
        yield from _Run(client, address, jobs).outcomes()


class _Run:
    def __init__(self, client: Any, address: str, jobs: Sequence[Job]) -> None:
        self._client, self._address, self._jobs = client, address, jobs
        self._workers = Workers(address)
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
                raise connection_lost(self._address)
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

    def _roll_call(self) -> None:
        scheduler, workers = self._client.scheduler, self._workers
        workers.call_roll(self._client)
        stranded = {key for key, allowed in self._confined.items() if not allowed & workers.usable}
        if workers.silent:
            processing = workers.ask(self._client, scheduler.processing, workers=sorted(workers.silent))
            stranded.update(*processing.values())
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
                raise connection_lost(self._address) from None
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
            raise EngineError(f"the cluster cannot run pysolve: {reason}", hint=SAME_VERSION)
        for worker in culprits:
            self._workers.rule_out(worker, reason)


def _erred_on(key: str, dask_scheduler: Any) -> list[str]:
    return list(dask_scheduler.tasks[key].erred_on or ())


class _Sealed:
    """Dask looks inside tuples for tasks of its own, but leaves other objects alone."""

    def __init__(self, job: Job) -> None:
        self.job = job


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
