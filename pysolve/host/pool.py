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
from contextlib import closing, suppress
from itertools import compress
from typing import Any, NamedTuple

from pysolve.host.child import Child, answering
from pysolve.host.inside import end_with_parent, open_channel
from pysolve.host.launch import Launch, python_command
from pysolve.model.errors import EngineError, PysolveError
from pysolve.model.limits import Budget, limited

POLL_SECONDS = 0.1
_ATTEMPTS = 2
# With less, a process would spend its share on starting.
_LEAST_SHARE = 2**26


class Job(NamedTuple):
    function: Callable[[Any], Any]
    task: Any
    timeout: float | None
    memory: int


def run_locally(jobs: Sequence[Job], processes: int) -> Generator[tuple[int, Any] | None, None, None]:
    """Each job's index and outcome, and None now and then while all are busy.

    Jobs that run at once divide the memory limit. One that needs more than its share runs again, alone.
    """
    processes = max(1, min(processes, len(jobs), *(job.memory // _LEAST_SHARE for job in jobs[:1])))
    cramped: list[int] = []
    with closing(_run([job._replace(memory=job.memory // processes) for job in jobs], processes)) as running:
        for finished in running:
            if finished and finished.memory_ran_out and processes > 1:
                cramped.append(finished.number)
            else:
                yield finished and (finished.number, finished.outcome)
    for index in cramped:
        with closing(_run([jobs[index]], 1)) as running:
            yield from (finished and (index, finished.outcome) for finished in running)


class _Finished(NamedTuple):
    number: int
    outcome: Any
    memory_ran_out: bool


def _run(jobs: Sequence[Job], processes: int) -> Generator[_Finished | None, None, None]:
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
                    outcome, memory_ran_out = worker.take()
                except EngineError as death:
                    outcome, memory_ran_out = death, False
                    worker.stop()
                    workers.remove(worker)
                    if attempts[index] < _ATTEMPTS:
                        waiting.appendleft(index)
                        continue
                yield _Finished(index, outcome, memory_ran_out)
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
    limits = None
    try:
        job = pickle.loads(request)
        with limited(job.timeout, job.memory) as limits:
            value = job.function(job.task)
        return pickle.dumps((value, limits.memory_ran_out))
    except PysolveError as error:
        failure = error
    except OSError as error:
        message = f"the system refused a worker: {error.strerror or error}"
        failure = EngineError(message, hint="the disk or the temporary folder may be full")
    except Exception as error:
        traceback.print_exc()
        hint = "please report it; PYSOLVE_DEBUG=1 shows where it happened"
        failure = EngineError(f"a fault in a worker: {type(error).__name__}: {error}", hint=hint)
    return pickle.dumps((failure, bool(limits and limits.memory_ran_out)))


if __name__ == "__main__":
    end_with_parent()
    requests, replies = open_channel()
    for line in requests:
        replies.write(b64encode(_outcome(b64decode(line))) + b"\n")
        replies.flush()
