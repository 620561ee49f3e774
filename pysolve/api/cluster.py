"""Jobs on a Dask cluster. Each runs in a child of a Dask worker, so that it can be stopped."""

import logging
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from queue import Empty, SimpleQueue
from typing import Any

from pysolve import __version__
from pysolve.host.pool import POLL_SECONDS, Job, run_locally
from pysolve.model.errors import EngineError, InputError
from pysolve.model.limits import budget

CONNECT_SECONDS = 10.0
_PATIENCE_SECONDS = 5.0
_SAME_VERSION = f"install pysolve {__version__} and SWI-Prolog on the scheduler and on every worker"


def run_on_cluster(jobs: Sequence[Job], address: str) -> Generator[tuple[int, Any] | None, None, None]:
    """As `run_locally`. The scheduler gives a lost worker's jobs to the others."""
    with _without_tracebacks(), _connect(address) as client:
        finished: SimpleQueue[Any] = SimpleQueue()
        futures = client.map(_run_remotely, [_Sealed(job) for job in jobs], version=__version__, pure=False)
        pending = {future.key: index for index, future in enumerate(futures)}
        for future in futures:
            future.add_done_callback(finished.put)
        look_for_workers = time.monotonic() + _PATIENCE_SECONDS
        while pending:
            try:
                future = finished.get(timeout=POLL_SECONDS)
            except Empty:
                if client.status != "running":
                    raise _lost(address) from None
                if time.monotonic() > look_for_workers:
                    look_for_workers = float("inf")
                    if not client.nthreads():
                        budget().watcher.note(f"the cluster at {address} has no workers yet; waiting for one")
                yield None
            else:
                yield pending.pop(future.key), _outcome(future, address)
                future.release()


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


def _outcome(future: Any, address: str) -> Any:
    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:
        return EngineError("each worker of the cluster that took this task died before it answered")
    except (CancelledError, OSError):
        raise _lost(address) from None
    except EngineError:
        raise
    except Exception as error:
        raise EngineError(f"the cluster cannot run pysolve: {error}", hint=_SAME_VERSION) from None


def _lost(address: str) -> EngineError:
    return EngineError(f"the connection to the Dask scheduler at {address} was lost")


def _run_remotely(sealed: _Sealed, version: str) -> Any:
    from distributed import get_worker

    if version != __version__:
        raise EngineError(f"a worker has pysolve {__version__}, not {version}", hint="upgrade one of them")
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with closing(run_locally([sealed.job], 1)) as running:
        for finished in running:
            if finished is not None:
                return finished[1]
            # Dask cannot stop a thread, and only marks a task that nobody waits for.
            if task.state == "cancelled":
                break
    return EngineError("the cluster cancelled this task")
