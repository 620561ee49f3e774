import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from command_line import ROOT
from small_tasks import die_at_first, inverse, is_running, memory_given, square, stay_busy, wait_until

from pysolve.api.parallel import run_tasks
from pysolve.model.errors import EngineError, InputError, LimitReached, RuleError
from pysolve.model.limits import Watcher, limited


def outcomes(function, tasks, **options):
    with run_tasks(function, tasks, **options) as finished:
        return [outcome for _, outcome in sorted(finished, key=lambda pair: pair[0])]


def test_every_task_is_done_and_counted():
    class Listener(Watcher):
        def progress(self, *heard):
            self.last = heard

    with limited(watcher=Listener()) as limits:
        assert outcomes(square, range(20), jobs=2, unit="rows") == [n * n for n in range(20)]
    assert limits.watcher.last == (20, 20, "rows")


def test_no_tasks():
    assert outcomes(square, []) == []


def test_an_error_takes_the_place_of_its_value():
    fault, value = outcomes(square, [-1, 3], jobs=1)
    assert (type(fault), fault.moves, value) == (RuleError, ["down"], 9)
    fault, value = outcomes(inverse, [0, 2], jobs=1)
    assert (type(fault), value) == (EngineError, 0.5)
    assert "ZeroDivisionError" in fault.message


def test_a_full_disk_is_not_called_a_fault_of_ours():
    (fault,) = outcomes(Path("/dev/full").write_text, ["text"], jobs=1)
    assert fault.message == "the system refused a worker: No space left on device"


def test_a_killed_workers_task_is_tried_once_more(tmp_path):
    tasks = [(tmp_path / "once", 1), (tmp_path / "always", 99), (tmp_path / "never", 0)]
    once, always, never = outcomes(die_at_first, tasks, jobs=1)
    assert (once, never) == ("survived", "survived")
    assert "signal 9" in always.message


def test_each_task_has_its_own_time_limit(tmp_path):
    limits = outcomes(stay_busy, [tmp_path] * 2, jobs=1, timeout=0.1)
    assert [type(limit) for limit in limits] == [LimitReached] * 2


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_an_unguarded_script(tmp_path, ending):
    marks = tmp_path / "marks"
    marks.mkdir()
    script = tmp_path / "script.py"
    script.write_text(
        "import signal, sys\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"sys.path.append({str(ROOT / 'tests')!r})\n"
        "from small_tasks import stay_busy\n"
        "from pysolve.api.parallel import run_tasks\n"
        f"with run_tasks(stay_busy, [{str(marks)!r}] * 5, jobs=2) as finished:\n"
        "    list(finished)\n"
    )
    with subprocess.Popen([sys.executable, script], stderr=subprocess.DEVNULL) as parent:
        try:
            wait_until(lambda: len(os.listdir(marks)) == 2)
            parent.send_signal(ending)
            parent.wait(30)
        finally:
            parent.kill()
    wait_until(lambda: not any(map(is_running, os.listdir(marks))))


@pytest.mark.parametrize("options", [{"jobs": 0}, {"timeout": -1}, {"memory": "lots"}, {"cluster": " "}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        outcomes(square, [1], **options)


def test_tasks_share_the_memory_limit_and_one_that_needs_more_runs_alone():
    small, large, too_large = outcomes(memory_given, [1, 2**29 + 1, 2**30 + 1], jobs=2, memory="1G")
    assert (small, large, "1,024 MiB" in too_large.message) == (2**29, 2**30, True)
    assert outcomes(memory_given, [1, 1], jobs=2, memory="1G", needs=2**29 + 1) == [2**30] * 2
