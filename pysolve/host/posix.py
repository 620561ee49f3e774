"""A child and its pipes, on Linux and macOS. A lifeline is a pipe that closes when the parent goes."""

import math
import os
import select
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from pysolve.host.launch import LIFELINE, Launch

assert sys.platform != "win32"

# Prolog reads and writes deep terms on the C stack, whose size only the parent shell can raise.
_LARGE_STACK = 'ulimit -s 1048576 2>/dev/null || ulimit -s "$(ulimit -H -s)"'
_WATCHER = "(read line </dev/fd/{lifeline}; {tidy} kill -s KILL 0) </dev/null >/dev/null 2>&1 &"


class Pipes:
    """In a session of its own, the child hears nothing of Ctrl-C. The parent decides when it ends."""

    def __init__(self, launch: Launch, shown: int | None) -> None:
        with ExitStack() as theirs, ExitStack() as ours:
            requests, self._requests = _pipe(theirs, ours)
            self._replies, replies = _pipe(ours, theirs)
            lifeline, _ = _pipe(theirs, ours)
            os.set_blocking(self._requests, False)
            folder = launch.confinement.folder if launch.confinement else None
            if folder:
                shown = theirs.enter_context(open(folder.parent / "printed", "wb")).fileno()
            name = str(folder.parent) if folder else "sh"
            self.process = subprocess.Popen(
                ["/bin/sh", "-c", _script(launch, lifeline), name, *launch.command],
                stdin=requests,
                stdout=replies,
                stderr=shown,
                pass_fds=[lifeline],
                cwd=folder,
                env={**launch.environment, **({LIFELINE: str(lifeline)} if launch.ends_itself else {})},
                start_new_session=True,
            )
            self.close = ours.pop_all().close

    def write(self, data: memoryview, seconds: float) -> int:
        return os.write(self._requests, data) if _poll([self._requests], select.POLLOUT, seconds) else 0

    def read(self, seconds: float) -> bytes | None:
        """None if nothing came in time, and no bytes at the end."""
        return os.read(self._replies, 2**16) if _poll([self._replies], select.POLLIN, seconds) else None

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)


def readable(pipes: Sequence[Pipes], seconds: float) -> list[bool]:
    ready = _poll([each._replies for each in pipes], select.POLLIN, seconds)
    return [each._replies in ready for each in pipes]


def _script(launch: Launch, lifeline: int) -> str:
    lines = [_LARGE_STACK] if launch.large_stack else []
    if not launch.ends_itself:
        lines.append(_WATCHER.format(lifeline=lifeline, tidy='rm -rf "$0";' if launch.confinement else ""))
    if limits := launch.confinement:
        seconds, blocks = limits.processor_seconds, math.ceil(limits.file_size / 512)
        lines.append(f"ulimit -c 0; ulimit -t {seconds + 1}; ulimit -S -t {seconds}")
        lines.append(f"ulimit -f {blocks}; ulimit -v {limits.address_space // 1024}")
    return "\n".join([*lines, 'exec "$@" 3<&0 4>&1 </dev/null >&2'])


def _poll(descriptors: list[int], event: int, seconds: float) -> dict[int, int]:
    ready = select.poll()
    for descriptor in descriptors:
        ready.register(descriptor, event)
    return dict(ready.poll(seconds * 1000))


def _pipe(*owners: ExitStack) -> list[int]:
    """Above descriptor 4 even if a standard stream is closed, as the child's own take those numbers."""
    import fcntl

    ends = []
    for owner, end in zip(owners, os.pipe(), strict=True):
        ends.append(fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5))
        owner.callback(os.close, ends[-1])
        os.close(end)
    return ends
