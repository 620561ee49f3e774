"""A lock for games that are shared between threads and across `fork`."""

import os
import threading

from pysolve.model.limits import budget


class PatientLock:
    """Re-entrant. Waiting for it counts against the time limit."""

    def __init__(self) -> None:
        # A lock that another thread held at a fork would never be released in the child.
        self._by_process: dict[int, threading.RLock] = {}

    def __enter__(self) -> None:
        lock = self._by_process.setdefault(os.getpid(), threading.RLock())
        while not lock.acquire(timeout=0.05):
            budget().tick(0)

    def __exit__(self, *_: object) -> None:
        self._by_process[os.getpid()].release()
