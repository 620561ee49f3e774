"""The time and memory limits, for a user's Python code that never looks at them."""

import ctypes
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from pysolve.host.machine import resident_bytes
from pysolve.model.errors import LimitReached
from pysolve.model.limits import Budget, budget

T = TypeVar("T")
_SECONDS_BETWEEN_LOOKS = 0.1


class _Overrun(BaseException):
    """Raised inside the user's code. It passes `except Exception`."""


@dataclass(slots=True)
class _Call:
    budget: Budget
    # The memory in use when the call was first seen running.
    baseline: int | None = None
    overrun: LimitReached | None = None


class _Watchdog:
    """One thread, which lives only while calls are being made."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._lock = threading.Lock()
        self._calls: dict[int, _Call] = {}
        self._awake = False

    def run(self, action: Callable[[], T]) -> T:
        thread = threading.get_ident()
        if thread in self._calls:
            return action()
        call = _Call(budget())
        try:
            try:
                self._begin(thread, call)
                return action()
            finally:
                with self._lock:
                    self._calls.pop(thread, None)
        except _Overrun:
            # It may have come during the lines above.
            self._calls.pop(thread, None)
            assert call.overrun
            raise call.overrun from None

    def _begin(self, thread: int, call: _Call) -> None:
        with self._lock:
            self._calls[thread] = call
            if not self._awake:
                # Where there are no threads, the limits are still checked between calls.
                with suppress(RuntimeError):
                    threading.Thread(target=self._watch, name="pysolve watchdog", daemon=True).start()
                    self._awake = True

    def _watch(self) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            used = resident_bytes()
            with self._lock:
                if not self._calls:
                    self._awake = False
                    return
                for thread, call in list(self._calls.items()):
                    if call.baseline is None:
                        call.baseline = used
                    elif call.budget.seconds_left() <= 0:
                        _stop(thread, call, call.budget.out_of_time())
                    elif used - call.baseline > call.budget.memory:
                        _stop(thread, call, call.budget.out_of_memory())


def _stop(thread: int, call: _Call, limit: LimitReached) -> None:
    call.overrun = limit
    # Unlike a signal, this reaches any thread, and takes no handler from the user's program.
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Overrun))


_watchdog = _Watchdog()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_watchdog.reset)


def watched(action: Callable[[], T]) -> T:
    """The result of `action`, or LimitReached soon after it passes a limit of the budget in force."""
    return _watchdog.run(action)
