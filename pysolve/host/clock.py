"""The processor time of another process."""

import sys
import time
from contextlib import suppress


def processor_seconds(pid: int) -> float:
    """What all its threads have used. It is 0 if the process has gone."""
    if sys.platform == "linux":
        with suppress(OSError):
            # The id that clock_getcpuclockid(3) gives. /proc counts only in hundredths of a second.
            return time.clock_gettime(~pid << 3 | 2)
    import psutil

    with suppress(psutil.Error, OSError):
        return float(sum(psutil.Process(pid).cpu_times()[:2]))
    return 0.0
