"""One worker process: starting it, one line each way, and making sure that it ends."""

import fcntl
import os
import select
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pysolve.bridge.installation import find_prolog, prolog_environment
from pysolve.model.errors import EngineError
from pysolve.model.files import bundled
from pysolve.model.limits import Budget, resident_bytes

UTF8_LOCALE = {"LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"}
_POLL_SECONDS = 0.05
# Prolog reads and writes deep terms on the C stack, whose size only the parent shell can raise.
_WITH_LARGE_STACK = 'ulimit -s 1048576 2>/dev/null || ulimit -s "$(ulimit -H -s)"; exec "$@"'


# Starts a child in a session of its own, given the child's ends of three pipes: requests, replies,
# and a lifeline that closes when the parent goes.
Launch = Callable[[int, int, int], "subprocess.Popen[bytes]"]


def import_path() -> str:
    """A PYTHONPATH under which a child finds the same packages, whatever its folder."""
    return os.pathsep.join(filter(os.path.isabs, sys.path))


def _launch_worker(*pipes: int) -> "subprocess.Popen[bytes]":
    prolog = find_prolog()
    script = Path(__file__).with_name("worker_main.py")
    server = bundled("prolog") / "bridge" / "server.pl"
    environment = prolog_environment() | {
        "SWI_HOME_DIR": prolog.home,
        "LIBSWIPL_PATH": prolog.library,
        **UTF8_LOCALE,
        "PYTHONPATH": import_path(),
        # A folder that holds no init.pl and no packs of the user's.
        **dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(server.parent)),
    }
    command = [sys.executable, "-P", str(script), str(server), *map(str, pipes)]
    return subprocess.Popen(
        ["/bin/sh", "-c", _WITH_LARGE_STACK, "sh", *command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=None if os.environ.get("PYSOLVE_DEBUG") else subprocess.DEVNULL,
        pass_fds=pipes,
        env=environment,
        start_new_session=True,
    )


class Process:
    """The parent owns the deadline and kills, as nothing inside Prolog is safe from a user's catch/3."""

    def __init__(self, launch: Launch = _launch_worker, name: str = "the Prolog worker") -> None:
        request_end, self._requests = _pipe()
        self._replies, reply_end = _pipe()
        lifeline_end, lifeline = _pipe()
        theirs = (request_end, reply_end, lifeline_end)
        self._ours = [self._requests, self._replies, lifeline]
        try:
            self._child = launch(*theirs)
        except BaseException as error:
            _close_all(self._ours)
            if isinstance(error, OSError):
                raise EngineError(f"cannot start {name}: {error.strerror}") from None
            raise
        finally:
            _close_all(list(theirs))
        os.set_blocking(self._requests, False)
        self.pid = self._child.pid
        self._unread = bytearray()
        self._next_look = 0.0
        self._finalizer = weakref.finalize(self, _stop, self._child, self._ours)
        _running.add(self)

    @property
    def alive(self) -> bool:
        return self._finalizer.alive

    @property
    def status(self) -> int | None:
        """The exit status, or minus the signal, once the process is known to have ended."""
        return self._child.returncode

    def stop(self) -> None:
        self._finalizer()

    def send(self, text: str, budget: Budget) -> None:
        unsent = memoryview(text.encode())
        while unsent:
            try:
                unsent = unsent[os.write(self._requests, unsent) :]
            except BlockingIOError:
                self._wait(self._requests, select.POLLOUT, budget)
            except BrokenPipeError:
                raise self._death() from None

    def receive(self, budget: Budget) -> bytes:
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            self._wait(self._replies, select.POLLIN, budget)
            chunk = os.read(self._replies, 2**16)
            if not chunk:
                raise self._death()
            self._unread += chunk
        line = bytes(self._unread[:end])
        del self._unread[: end + 1]
        return line

    def _wait(self, descriptor: int, event: int, budget: Budget) -> None:
        ready = select.poll()
        ready.register(descriptor, event)
        while True:
            budget.tick(0)
            if time.monotonic() >= self._next_look:
                self._next_look = time.monotonic() + _POLL_SECONDS
                if resident_bytes(self.pid) > budget.memory:
                    raise budget.out_of_memory()
            if ready.poll(_POLL_SECONDS * 1000):
                return

    def _death(self) -> EngineError:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        status = self.status
        how = f"was ended by signal {-status}" if status and status < 0 else f"stopped with status {status}"
        hint = (
            "try again; `pysolve doctor` checks the installation, and PYSOLVE_DEBUG=1 shows Prolog's messages"
        )
        return EngineError(f"the Prolog worker {how} before it answered", hint=hint)

    def _disown(self) -> None:
        """After a fork the worker is still the parent's, and this copy must not hold its pipes open."""
        if self._finalizer.detach():
            _close_all(self._ours)
            self._child.returncode = 0


def _pipe() -> tuple[int, int]:
    """Above descriptor 2 even if a standard stream is closed, as the worker's own take those numbers."""
    ends = os.pipe()
    reading, writing = (fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 3) for end in ends)
    _close_all(list(ends))
    return reading, writing


def _stop(child: "subprocess.Popen[bytes]", descriptors: list[int]) -> None:
    if child.returncode is None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()
    _close_all(descriptors)


def _close_all(descriptors: list[int]) -> None:
    while descriptors:
        os.close(descriptors.pop())


def _disown_all() -> None:
    for process in list(_running):
        process._disown()


_running: "weakref.WeakSet[Process]" = weakref.WeakSet()
os.register_at_fork(after_in_child=_disown_all)
