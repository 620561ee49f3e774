"""Worker processes on this machine. Run as a module, this file is one of them.

`multiprocessing` would run an unguarded script again in each worker, or else fork a process that has
threads, and its pools give up when one worker is killed. Only its connections are used.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections import Counter, deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any, NamedTuple

from pysolve.model.errors import EngineError, PysolveError
from pysolve.model.limits import limited

POLL_SECONDS = 0.1
_ATTEMPTS = 2


class Job(NamedTuple):
    function: Callable[[Any], Any]
    task: Any
    timeout: float | None
    memory: int


def run_locally(jobs: Sequence[Job], processes: int) -> Generator[tuple[int, Any] | None, None, None]:
    """Each job's index and outcome, and None now and then while all are busy."""
    waiting = deque(range(len(jobs)))
    attempts: Counter[int] = Counter()
    workers: list[_Worker] = []
    try:
        while waiting or any(worker.index is not None for worker in workers):
            idle = [worker for worker in workers if worker.index is None]
            while waiting and (idle or len(workers) < processes):
                if not idle:
                    workers.append(_Worker())
                index = waiting.popleft()
                attempts[index] += 1
                (idle.pop() if idle else workers[-1]).give(index, jobs[index])
            busy = [(worker, worker.index) for worker in workers if worker.index is not None]
            ready = wait([worker.connection for worker, _ in busy], POLL_SECONDS)
            if not ready:
                yield None
            for worker, index in busy:
                if worker.connection not in ready:
                    continue
                try:
                    outcome = worker.take()
                except (EOFError, OSError):
                    outcome = worker.stop()
                    workers.remove(worker)
                    if attempts[index] < _ATTEMPTS:
                        waiting.appendleft(index)
                        continue
                yield index, outcome
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    def __init__(self) -> None:
        self.index: int | None = None
        self.connection, theirs = Pipe()
        shown = None if os.environ.get("PYSOLVE_DEBUG") else subprocess.DEVNULL
        try:
            # In a session of its own, it hears nothing of Ctrl-C. The parent decides when it ends.
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=shown,
                pass_fds=[theirs.fileno()],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                start_new_session=True,
            )
        except OSError as error:
            self.connection.close()
            raise EngineError(f"cannot start a worker process: {error.strerror}") from None
        finally:
            theirs.close()

    def give(self, index: int, job: Job) -> None:
        self.index = index
        # If it has died, `take` finds that out.
        with suppress(OSError):
            self.connection.send(job)

    def take(self) -> Any:
        self.index = None
        return self.connection.recv()

    def stop(self) -> EngineError:
        """End the process. The error is the outcome of a job that it left unfinished."""
        if self._child.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
            self._child.communicate()
        self.connection.close()
        status = self._child.returncode
        how = f"was ended by signal {-status}" if status < 0 else f"stopped with status {status}"
        hint = "the system may be short of memory; try fewer --jobs or a lower --memory"
        return EngineError(f"the worker process {how} before it answered", hint=hint)


def _serve(connection: Connection) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            connection.send_bytes(_outcome(connection.recv_bytes()))


def _outcome(request: bytes) -> bytes:
    try:
        job = pickle.loads(request)
        with limited(job.timeout, job.memory):
            return pickle.dumps(job.function(job.task))
    except PysolveError as error:
        return pickle.dumps(error)
    except OSError as error:
        message = f"the system refused a worker: {error.strerror or error}"
        return pickle.dumps(EngineError(message, hint="the disk or the temporary folder may be full"))
    except Exception as error:
        traceback.print_exc()
        hint = "please report it; PYSOLVE_DEBUG=1 shows where it happened"
        return pickle.dumps(EngineError(f"a fault in a worker: {type(error).__name__}: {error}", hint=hint))


def _end_with_parent() -> None:
    """The parent never writes to standard input, so the read returns only when it has gone."""
    os.read(0, 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
