"""Worker processes on this machine. Run as a module, this file is one of them.

`multiprocessing` would run an unguarded script again in each worker, or else fork a process that has
threads, and its pools give up when one worker is killed.
"""

import os
import pickle
import sys
import traceback
from base64 import b64decode, b64encode
from collections import Counter, deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from itertools import compress
from typing import Any, NamedTuple

from pysolve.host.child import Child, answering
from pysolve.host.inside import end_with_parent, open_channel
from pysolve.host.launch import Launch, python_command
from pysolve.model.errors import EngineError, PysolveError
from pysolve.model.limits import Budget, limited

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
            ready = answering([worker for worker, _ in busy], POLL_SECONDS)
            if not any(ready):
                yield None
            for worker, index in compress(busy, ready):
                try:
                    outcome = worker.take()
                except EngineError as death:
                    outcome = death
                    worker.stop()
                    workers.remove(worker)
                    if attempts[index] < _ATTEMPTS:
                        waiting.appendleft(index)
                        continue
                yield index, outcome
    finally:
        for worker in workers:
            worker.stop()


class _Worker(Child):
    def __init__(self) -> None:
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        hint = "the system may be short of memory; try fewer --jobs or a lower --memory"
        launch = Launch(python_command(__name__), environment, ends_itself=True)
        super().__init__(launch, "the worker process", hint)
        self.index: int | None = None
        # A job keeps to its own limits.
        self._unlimited = Budget(memory=sys.maxsize)

    def give(self, index: int, job: Job) -> None:
        self.index = index
        # If it has died, `take` finds that out.
        with suppress(EngineError):
            self.send(b64encode(pickle.dumps(job)), self._unlimited)

    def take(self) -> Any:
        self.index = None
        return pickle.loads(b64decode(self.receive(self._unlimited)))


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


if __name__ == "__main__":
    end_with_parent()
    requests, replies = open_channel()
    for line in requests:
        replies.write(b64encode(_outcome(b64decode(line))) + b"\n")
        replies.flush()
