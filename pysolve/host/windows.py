"""A child and its pipes, on Windows. The child belongs to a job, which ends it when the parent goes."""

import ctypes
import errno
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from ctypes import wintypes
from functools import cache

from pysolve.host.launch import Launch

assert sys.platform == "win32"

_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000
_SET_QUOTA_AND_TERMINATE = 0x0101
_STANDARD_ERROR = -12
_VIRTUAL_TERMINAL_PROCESSING = 4
_arrival = threading.Condition()


class _JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class Pipes:
    """Windows cannot poll a pipe, so a thread reads it."""

    def __init__(self, launch: Launch, shown: int | None) -> None:
        if launch.confinement:
            raise OSError(errno.ENOSYS, "Windows cannot confine a process")
        self.process = subprocess.Popen(
            launch.command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=shown,
            env=launch.environment,
            # In a group of its own, it hears nothing of Ctrl-C.
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW,
        )
        self._job = _job_for(self.process.pid)
        self._chunks: deque[bytes] = deque()
        threading.Thread(target=self._gather, name="pysolve pipe", daemon=True).start()

    def write(self, data: memoryview, seconds: float) -> int:
        assert self.process.stdin
        return self.process.stdin.write(data)

    def read(self, seconds: float) -> bytes | None:
        """None if nothing came in time, and no bytes at the end."""
        return self._chunks.popleft() if any(readable([self], seconds)) else None

    def kill(self) -> None:
        self.process.kill()

    def close(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()
        _kernel().CloseHandle(self._job)

    def _gather(self) -> None:
        assert self.process.stdout
        with self.process.stdout as replies:
            chunk = None
            while chunk != b"":
                chunk = replies.read(2**16)
                with _arrival:
                    self._chunks.append(chunk)
                    _arrival.notify_all()


def readable(pipes: Sequence[Pipes], seconds: float) -> list[bool]:
    with _arrival:
        _arrival.wait_for(lambda: any(each._chunks for each in pipes), seconds)
        return [bool(each._chunks) for each in pipes]


def obey_escape_codes() -> None:
    """The older console shows the progress line's codes as text, unless it is told."""
    console, mode = wintypes.HANDLE(_kernel().GetStdHandle(_STANDARD_ERROR)), wintypes.DWORD()
    if _kernel().GetConsoleMode(console, ctypes.byref(mode)):
        _kernel().SetConsoleMode(console, mode.value | _VIRTUAL_TERMINAL_PROCESSING)


def _job_for(pid: int) -> wintypes.HANDLE:
    """If the system refuses, an orphan still ends when it next reads a request."""
    kernel = _kernel()
    job, limits = wintypes.HANDLE(kernel.CreateJobObjectW(None, None)), _JobLimits(flags=_KILL_ON_JOB_CLOSE)
    kernel.SetInformationJobObject(
        job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
    )
    process = wintypes.HANDLE(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
    kernel.AssignProcessToJobObject(job, process)
    kernel.CloseHandle(process)
    return job


@cache
def _kernel() -> ctypes.WinDLL:
    kernel = ctypes.WinDLL("kernel32")
    for function in (kernel.CreateJobObjectW, kernel.OpenProcess, kernel.GetStdHandle):
        function.restype = wintypes.HANDLE
    return kernel
