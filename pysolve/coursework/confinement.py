"""A process for one submission: its own folder, an almost empty environment, and limits."""

import math
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pysolve.bridge.transport import PipeTransport
from pysolve.host.child import signal_name
from pysolve.host.launch import UTF8_LOCALE, WINDOWS, Confinement, Launch
from pysolve.model.errors import EngineError, LimitReached
from pysolve.model.limits import Budget, limited

# Time is counted on the processor, so that a busy machine costs nobody marks.
# A submission that sleeps is stopped after this many times as long on the clock.
CLOCK_FACTOR = 6
KILLED = "its process was killed"
# Address space that an idle Python or Prolog maps without using it.
_IDLE_MAPPING = 2**30


@dataclass(frozen=True)
class Limits:
    """For one submission: seconds of processor time, bytes of memory, and bytes printed."""

    timeout: float
    memory: int
    output: int


class Stopped(Exception):
    """The submission can answer no more. The text says why, to the student."""


def require_confinement() -> None:
    if WINDOWS:
        message = "students' programs cannot be graded on Windows, where pysolve cannot confine them"
        raise EngineError(message, hint="grade them under WSL, Linux or macOS")


class ConfinedProcess(PipeTransport):
    def __init__(
        self, command: Sequence[str], folder: Path, limits: Limits, environment: Mapping[str, str]
    ) -> None:
        self._limits = limits
        self._clock_left = limits.timeout * CLOCK_FACTOR + 5
        kept = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
        kept |= UTF8_LOCALE | dict.fromkeys(("HOME", "TMPDIR"), str(folder))
        mapped = 2 * limits.memory + _IDLE_MAPPING
        confinement = Confinement(folder, math.ceil(limits.timeout), mapped, limits.output)
        super().__init__("confined", Launch(command, {**kept, **environment}, confinement=confinement))

    @contextmanager
    def turn(self) -> Iterator[Budget]:
        """One exchange with the submission. Whatever ends it is raised as Stopped."""
        if not self.alive:
            raise Stopped("it had stopped already")
        started = time.monotonic()
        try:
            with limited(max(self._clock_left, 0.001), self._limits.memory) as budget:
                yield budget
        except LimitReached:
            self.stop()
            if time.monotonic() - started >= self._clock_left:
                raise self._out_of_time() from None
            limit = f"{self._limits.memory / 2**20:,.0f} MiB"
            raise Stopped(f"it passed the memory limit of {limit}; look for endless recursion") from None
        except EngineError:
            raise self._why_it_ended() from None
        finally:
            self._clock_left -= time.monotonic() - started

    def _why_it_ended(self) -> Stopped:
        number = self.signal
        self.stop()
        if signal_name(number) == "SIGXFSZ":
            return Stopped(f"it wrote more than the limit of {self._limits.output / 2**20:,.0f} MiB")
        if signal_name(number) == "SIGXCPU":
            return self._out_of_time()
        if signal_name(number) == "SIGKILL":
            return Stopped(KILLED)
        if number:
            return Stopped(f"its process was ended by signal {number}")
        return Stopped("it ended its own process before it answered")

    def _out_of_time(self) -> Stopped:
        return Stopped(f"it passed the time limit of {self._limits.timeout:g} s; look for an endless loop")
