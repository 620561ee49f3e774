"""The one way to start a process: lines go each way, and it ends when its parent says so, or goes."""

import os
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress

from pysolve.host.launch import Launch
from pysolve.host.machine import resident_bytes
from pysolve.model.errors import EngineError
from pysolve.model.limits import Budget, budget

if sys.platform == "win32":
    from pysolve.host.windows import Pipes, readable
else:
    from pysolve.host.posix import Pipes, readable

_POLL_SECONDS = 0.05
_LONGEST_TOOL_SECONDS = 86_400
_QUOTED_LINES = 4


class Child:
    """The parent owns the limits and kills, as nothing inside the child is safe from a user's code."""

    def __init__(self, launch: Launch, name: str, hint: str | None = None) -> None:
        """`name` and `hint` are for the error, should it die."""
        self._name, self._hint = name, hint
        try:
            self._pipes = Pipes(launch, None if os.environ.get("PYSOLVE_DEBUG") else subprocess.DEVNULL)
        except (OSError, ImportError) as error:
            raise EngineError(f"cannot start {name}: {getattr(error, 'strerror', error)}") from None
        self.pid = self._pipes.process.pid
        self._unread = bytearray()
        self._next_look = 0.0
        self._finalizer = weakref.finalize(self, _stop, self._pipes)
        _running.add(self)

    @property
    def alive(self) -> bool:
        return self._finalizer.alive

    @property
    def signal(self) -> int | None:
        """The signal that the process is known to have been ended by."""
        status = self._pipes.process.returncode
        return -status if status and status < 0 else None

    def stop(self) -> None:
        self._finalizer()

    def send(self, line: bytes, budget: Budget) -> None:
        unsent = memoryview(line + b"\n")
        while unsent:
            self._look(budget)
            try:
                unsent = unsent[self._pipes.write(unsent, _POLL_SECONDS) :]
            except OSError:
                raise self._death() from None

    def receive(self, budget: Budget) -> bytes:
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            self._look(budget)
            chunk = self._pipes.read(_POLL_SECONDS)
            if chunk == b"":
                raise self._death()
            self._unread += chunk or b""
        line = bytes(self._unread[:end])
        del self._unread[: end + 1]
        return line

    def _look(self, budget: Budget) -> None:
        budget.tick(0)
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _POLL_SECONDS
            if resident_bytes(self.pid) > budget.memory:
                raise budget.out_of_memory()

    def _death(self) -> EngineError:
        with suppress(subprocess.TimeoutExpired):
            self._pipes.process.wait(1)
        status = self._pipes.process.returncode
        how = f"was ended by signal {self.signal}" if self.signal else f"stopped with status {status}"
        return EngineError(f"{self._name} {how} before it answered", hint=self._hint)


def answering(children: Sequence[Child], seconds: float) -> list[bool]:
    """Whether each has written or died, as soon as one has."""
    return readable([child._pipes for child in children], seconds)


def signal_name(number: int | None) -> str | None:
    return next((each.name for each in signal.Signals if each == number), None)


def printed_by(command: Sequence[str], environment: Mapping[str, str]) -> str:
    """The output of a brief command, or nothing if it does not run."""
    try:
        done = subprocess.run(command, input=b"", capture_output=True, env=environment, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return os.fsdecode(done.stdout)


def run_tool(command: Sequence[str], hint: str) -> None:
    """Run another program to its end, within the time limit."""
    limits = budget()
    seconds = min(limits.seconds_left(), _LONGEST_TOOL_SECONDS)
    try:
        done = subprocess.run(command, input=b"", capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise limits.out_of_time() from None
    except OSError as error:
        raise EngineError(f"cannot start {command[0]}: {error.strerror}", hint=hint) from None
    if done.returncode:
        said = os.fsdecode(done.stderr).strip().splitlines()[:_QUOTED_LINES]
        raise EngineError("\n".join([f"{command[0]} failed", *said]), hint=hint)


def _stop(pipes: Pipes) -> None:
    if pipes.process.returncode is None:
        pipes.kill()
        pipes.process.wait()
    pipes.close()


def _disown_all() -> None:
    """After a fork the children are still the parent's, and this copy must not hold their pipes open."""
    for child in list(_running):
        if child._finalizer.detach():
            child._pipes.close()
            child._pipes.process.returncode = 0


_running: "weakref.WeakSet[Child]" = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
