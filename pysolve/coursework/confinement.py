"""A process for one submission: its own folder, an almost empty environment, and limits."""

import math
import os
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pysolve.bridge.process import Process
from pysolve.model.errors import EngineError, LimitReached
from pysolve.model.limits import Budget, limited

# Time is counted on the processor, so that a busy machine costs nobody marks.
# A submission that sleeps is stopped after this many times as long on the clock.
CLOCK_FACTOR = 6
KILLED = "its process was killed"
# Address space that an idle Python or Prolog maps without using it.
_IDLE_MAPPING = 2**30

# If the grader goes, the watcher removes the temporary folder and ends the whole group. Requests move
# to descriptor 3 and replies to 4, so that the student's own reading and printing cannot touch them.
_LAUNCH = """
(read line </dev/fd/{lifeline}; rm -rf "$0"; kill -s KILL 0) </dev/null >/dev/null 2>&1 &
ulimit -c 0; ulimit -t {hard_seconds}; ulimit -S -t {seconds}; ulimit -f {blocks}; ulimit -v {kilobytes}
exec "$@" 3<&0 4>&1 </dev/null >&2
"""


@dataclass(frozen=True)
class Limits:
    """For one submission: seconds of processor time, bytes of memory, and bytes printed."""

    timeout: float
    memory: int
    output: int


class Stopped(Exception):
    """The submission can answer no more. The text says why, to the student."""


class ConfinedProcess(Process):
    """`folder` lies in a temporary folder that is this process's alone, and that goes with it.

    What the submission prints goes to a file there, where the system's limit on file size catches a flood.
    """

    def __init__(
        self, command: Sequence[str], folder: Path, limits: Limits, environment: Mapping[str, str]
    ) -> None:
        self._limits = limits
        self._clock_left = limits.timeout * CLOCK_FACTOR + 5
        seconds = math.ceil(limits.timeout)
        kept = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}

        def launch(requests: int, replies: int, lifeline: int) -> "subprocess.Popen[bytes]":
            script = _LAUNCH.format(
                lifeline=lifeline,
                seconds=seconds,
                hard_seconds=seconds + 1,
                blocks=math.ceil(limits.output / 512),
                kilobytes=(2 * limits.memory + _IDLE_MAPPING) // 1024,
            )
            with open(folder.parent / "printed", "wb") as printed:
                return subprocess.Popen(
                    ["/bin/sh", "-c", script, str(folder.parent), *command],
                    stdin=requests,
                    stdout=replies,
                    stderr=printed,
                    pass_fds=(lifeline,),
                    cwd=folder,
                    env={**kept, **dict.fromkeys(("HOME", "TMPDIR"), str(folder)), **environment},
                    start_new_session=True,
                )

        super().__init__(launch, "a process for a submission")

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
        status = self.status
        self.stop()
        if status == -signal.SIGXFSZ:
            return Stopped(f"it wrote more than the limit of {self._limits.output / 2**20:,.0f} MiB")
        if status == -signal.SIGXCPU:
            return self._out_of_time()
        if status == -signal.SIGKILL:
            return Stopped(KILLED)
        if status is not None and status < 0:
            return Stopped(f"its process was ended by signal {-status}")
        return Stopped("it ended its own process before it answered")

    def _out_of_time(self) -> Stopped:
        return Stopped(f"it passed the time limit of {self._limits.timeout:g} s; look for an endless loop")
