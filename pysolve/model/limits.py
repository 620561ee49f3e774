"""Limits on time and memory, and progress, for whatever work is running.

The budget lives in a context variable, so rules and solvers obey it without passing it around. Work
that calls `tick` stops there, and the watchdog interrupts any other.
"""

import math
import re
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from pysolve.host.machine import address_space, resident_bytes, total_memory
from pysolve.host.watchdog import aside, watching
from pysolve.model.bounds import Bounds
from pysolve.model.errors import InputError, LimitReached

T = TypeVar("T")
DEFAULT_TIMEOUT = 3600.0
# Work stops this far short of the system's limit, as Python cannot tidy up with no memory at all.
_ROOM_TO_STOP = 24 * 2**20
_SECONDS_BETWEEN_CHECKS = 0.1
_UNITS = {"": 1, "k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


def default_memory() -> int:
    return int(min(4 * 2**30, total_memory() / 2))


class Watcher:
    """Hears how long work is going. This one ignores it."""

    def progress(self, done: int, total: int | None, unit: str) -> None:
        """So many positions, rows or submissions are done."""

    def note(self, text: str) -> None:
        """Advice that is worth showing while the work still runs."""


@dataclass
class Budget:
    """`memory` bounds what the work adds to this process, and separately the Prolog worker."""

    timeout: float = DEFAULT_TIMEOUT
    deadline: float = math.inf
    memory: int = field(default_factory=default_memory)
    watcher: Watcher = field(default_factory=Watcher)
    positions: int = 0
    bounds: Bounds = field(default_factory=Bounds)
    memory_ran_out: bool = False
    _baseline: int | None = None
    _next_check: float = 0.0
    _alarms: list[tuple[float, Callable[[], None]]] = field(default_factory=list)

    def tick(self, positions: int = 1) -> None:
        """Count positions, and raise LimitReached if time or memory has run out. Cheap."""
        self.positions += positions
        if time.monotonic() >= self._next_check:
            self._check()

    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def after(self, seconds: float, action: Callable[[], None]) -> None:
        """Run `action` once, if the work is still going that much later."""
        self._alarms.append((time.monotonic() + seconds, action))

    def wait_for(self, call: Callable[[], T]) -> T:
        """Make a long call into a library, such as LLVM, without going deaf to the limits and Ctrl-C."""
        return aside(call, lambda: self.tick(0))

    def out_of_time(self) -> LimitReached:
        message = f"the time limit of {self.timeout:g} seconds was reached"
        return LimitReached(message, hint="raise it with --timeout")

    def out_of_memory(self) -> LimitReached:
        if address_space()[0] <= self.memory:
            return refused_memory()
        self.memory_ran_out = True
        message = f"the memory limit of {self.memory / 2**20:,.0f} MiB was reached"
        return LimitReached(message, hint="raise it with --memory, unless the game or a rule never ends")

    def _passed(self, added: int) -> LimitReached | None:
        if time.monotonic() >= self.deadline:
            return self.out_of_time()
        if added > self.memory:
            return self.out_of_memory()
        most, mapped = address_space()
        return refused_memory() if added > _ROOM_TO_STOP / 4 and mapped > most - _ROOM_TO_STOP else None

    def _check(self) -> None:
        now, used = time.monotonic(), resident_bytes()
        if self._baseline is None:
            self._baseline = used
        if limit := self._passed(used - self._baseline):
            raise limit
        self._next_check = min(now + _SECONDS_BETWEEN_CHECKS, self.deadline)
        for alarm in [alarm for alarm in self._alarms if alarm[0] <= now]:
            self._alarms.remove(alarm)
            alarm[1]()
        if self.positions:
            self.watcher.progress(self.positions, None, "positions")


def refused_memory() -> LimitReached:
    """The system's limit came before ours, so a higher --memory would not help."""
    most = address_space()[0]
    if math.isinf(most):
        return LimitReached("the system has no more memory to give", hint="close other programs")
    message = f"the system's memory limit of {most / 2**20:,.0f} MiB for each process was reached"
    return LimitReached(message, hint="raise it with `ulimit -v`, unless the game or a rule never ends")


_current: ContextVar[Budget | None] = ContextVar("budget", default=None)


def budget() -> Budget:
    """The budget in force. Outside `limited`, a fresh one with the default limits."""
    return _current.get() or Budget(deadline=time.monotonic() + DEFAULT_TIMEOUT)


@contextmanager
def limited(
    timeout: float | None = None, memory: int | str | None = None, watcher: Watcher | None = None
) -> Iterator[Budget]:
    """Run a block under limits. What is not given is inherited, and an outer deadline still holds."""
    outer = _current.get()
    inner = Budget(
        memory=parse_size(memory) if memory is not None else outer.memory if outer else default_memory(),
        watcher=watcher or (outer.watcher if outer else Watcher()),
    )
    if timeout is not None or outer is None:
        inner.timeout = DEFAULT_TIMEOUT if timeout is None else _checked_timeout(timeout)
        inner.deadline = time.monotonic() + inner.timeout
    if outer and outer.deadline <= inner.deadline:
        inner.timeout, inner.deadline = outer.timeout, outer.deadline
    token = _current.set(inner)
    try:
        with watching(inner._passed):
            yield inner
    except MemoryError as error:
        # They hold what filled the memory.
        traceback.clear_frames(error.__traceback__)
        raise refused_memory() from None
    finally:
        _current.reset(token)
        if outer:
            outer.positions += inner.positions
            outer.memory_ran_out |= inner.memory_ran_out and inner.memory == outer.memory


def under_some_limits() -> AbstractContextManager[object]:
    """The limits in force, or else the default ones."""
    return nullcontext() if _current.get() else limited()


def parse_size(size: int | str) -> int:
    """Bytes, from a number or from text such as `500M` or `1.5GiB`."""
    match = re.fullmatch(r"(\d{1,18}(?:\.\d+)?) *([kmgt]?)(?:i?b)?", str(size).strip().lower())
    count = int(float(match[1]) * _UNITS[match[2]]) if match else 0
    if not 2**20 <= count <= 2**50:
        raise InputError(f"{size} is not a memory size of at least 1M", hint="write it as in 500M or 2G")
    return count


def _checked_timeout(timeout: object) -> float:
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
    return float(timeout)
