"""Memory and cores. The model's limits read this file, so it imports nothing of pysolve."""

import math
import mmap
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

_HUGE_PAGE = 2**21


def resident_bytes(pid: int | None = None) -> int:
    """The memory that a process holds, by default this one. It is 0 if it has gone, or none can tell."""
    if psutil := _psutil():
        with suppress(psutil.Error, OSError):
            return int(psutil.Process(pid).memory_info().rss)
    return 0


@cache
def total_memory(root: str = "/") -> float:
    """The machine's memory or the container's, whichever is less. It is infinite if none can tell."""
    sizes = [math.inf]
    if psutil := _psutil():
        with suppress(OSError):
            sizes.append(psutil.virtual_memory().total)
    for file in ("memory.max", "memory.limit_in_bytes"):
        sizes += [size for (size,) in _cgroup_limits(root, "memory", file)]
    return min(sizes)


def address_space() -> tuple[float, int]:
    """The limit that `ulimit -v` sets, and if there is one, how much of it is in use."""
    with suppress(ImportError, AttributeError, OSError):
        if sys.platform != "win32":
            import resource

            most = resource.getrlimit(resource.RLIMIT_AS)[0]
            if most != resource.RLIM_INFINITY:
                return most, int(psutil.Process().memory_info().vms) if (psutil := _psutil()) else 0
    return math.inf, 0


def cores(root: str = "/") -> int:
    """How many processors this process may use."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = [
        *_cgroup_limits(root, "cpu", "cpu.max"),
        *_cgroup_limits(root, "cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"),
    ]
    return min([count, *(math.ceil(quota / period) for quota, period in quotas)])


def zeroed_pages(size: int) -> mmap.mmap:
    """Anonymous memory, which the system provides when it is first touched."""
    if sys.platform == "win32":
        return mmap.mmap(-1, size)
    pages = mmap.mmap(-1, size, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
    if size >= _HUGE_PAGE:
        with suppress(AttributeError, OSError):
            pages.madvise(mmap.MADV_HUGEPAGE)
    return pages


def release_pages(pages: object, start: int, end: int) -> None:
    """Give back the whole pages in a range of `zeroed_pages`, where the system can. Other memory stays."""
    start, end = start + -start % mmap.PAGESIZE, end - end % mmap.PAGESIZE
    if sys.platform != "win32" and isinstance(pages, mmap.mmap) and start < end:
        with suppress(AttributeError, OSError):
            pages.madvise(mmap.MADV_DONTNEED, start, end - start)


def _cgroup_limits(root: str, controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in these files, for our control group and each above it that sets a limit."""
    with suppress(OSError, ValueError):
        for line in Path(root, "proc/self/cgroup").read_text("utf-8").splitlines():
            # Version 2 has one tree, and names no controllers.
            _, controllers, path = line.split(":", 2)
            if controllers and controller not in controllers.split(","):
                continue
            # A container may have only its own group mounted, at the top.
            group = Path(path.lstrip("/"))
            for each in (group, *group.parents):
                folder = Path(root, "sys/fs/cgroup", controllers, each)
                with suppress(OSError, ValueError):
                    numbers = [int(word) for file in files for word in (folder / file).read_bytes().split()]
                    if min(numbers) > 0:
                        yield numbers


@cache
def _psutil() -> Any:
    try:
        import psutil
    except Exception:
        # Where it does not know the system, its import fails in many ways.
        return None
    return psutil
