"""Functions for worker processes to import."""

import os
import time
from pathlib import Path

import psutil

from pysolve.model.errors import EngineError, RuleError
from pysolve.model.limits import budget


def square(number):
    if number < 0:
        raise RuleError("a negative number", moves=["down"])
    return number * number


def inverse(number):
    return 1 / number


def die_at_first(task):
    mark, deaths = task
    with open(mark, "a") as file:
        file.write("x")
    if len(Path(mark).read_text()) <= deaths:
        psutil.Process().kill()
    return "survived"


def stay_busy(folder):
    """Leaves a file named after its process, and works until a limit is reached."""
    (Path(folder) / str(os.getpid())).touch()
    while True:
        budget().tick()
        time.sleep(0.02)


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def unless_spoilt(number):
    if os.environ.get("SPOILT"):
        raise EngineError("SWI-Prolog is not installed")
    return square(number)


def memory_given(needed):
    if needed > budget().memory:
        raise budget().out_of_memory()
    return budget().memory
