"""What works on every system. `.ci/windows` runs this file under Wine, with no SWI-Prolog."""

import os
import subprocess
import sys

import pytest
import small_tasks
from command_line import COMMAND, EXAMPLES, ask, refusal, run
from small_tasks import wait_until

import pysolve
from pysolve.api.parallel import run_tasks

WINDOWS = sys.platform == "win32"
LONG = ["solve", "connect_four.game"]


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize(("game", "outcome"), [("mnk.game", "draw"), ("chomp.game", "win")])
def test_the_engines(engine, game, outcome):
    answer = ask("solve", game, "--engine", engine)
    assert (answer["engine"], answer["outcome"]) == (engine, outcome)


def test_native_code_once_optimised_and_with_wide_keys():
    # Allis and Tromp: Connect Four is a draw on 5 by 5. The first player wins Chomp, by strategy stealing.
    assert (
        ask("solve", "connect_four.game", "-p", "W=5", "-p", "H=5", "--engine", "native")["outcome"] == "draw"
    )
    assert ask("solve", "chomp.game", "-p", "W=36", "-p", "H=2", "--engine", "native")["outcome"] == "win"


def test_with_no_engine_named():
    assert ask("solve", "mnk.game")["outcome"] == "draw"
    assert [row["outcome"] for row in ask("sweep", "grundy.game", "-p", "N=3..4")["rows"]] == ["win", "loss"]


@pytest.mark.parametrize("engine", ["python", "native"])
def test_the_time_limit(engine):
    assert "time limit" in ask(*LONG, "--engine", engine, "--timeout", 1, status=3)["reason"]


@pytest.mark.parametrize(
    ("body", "limit"), [("pass", "time"), ("kept.append(b'x' * 2**20); sleep(0.002)", "memory")]
)
def test_the_limits_reach_a_users_python(body, limit):
    class Endless:
        players, initial = ("a", "b"), 0

        def node(self, state):
            exec(f"from time import sleep\nkept = []\nwhile True: {body}")

    result = pysolve.load(Endless()).solve(timeout=0.5 if limit == "time" else 20, memory="20M")
    assert f"{limit} limit" in result.reason


@pytest.mark.parametrize("engine", ["python", "native"])
def test_ctrl_c(engine):
    script = f"""
import signal, sys, threading
from pysolve.cli.main import main
threading.Timer(1.5, signal.raise_signal, [signal.SIGINT]).start()
sys.exit(main({[*LONG, "--engine", engine]}))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=100)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (130, "interrupted")


def test_a_trace_is_drawn_and_printed_in_utf8(tmp_path):
    command = [*COMMAND, "trace", "pruning.tree"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    # The last line has the time taken.
    assert printed.splitlines()[:-1] == run(*command[3:]).out.splitlines()[:-1]
    assert "α" in printed
    run(*command[3:], "-o", tmp_path / "é.svg")
    assert "<svg" in (tmp_path / "é.svg").read_text("utf-8")


def test_mixed_strategies():
    assert "-1/18" in ask("solve", "kuhn_poker.game")["values"].values()


def test_a_certificate(tmp_path):
    run("prove", "grundy.game", "-o", tmp_path / "proof")
    assert "verified" in run("verify", "grundy.game", tmp_path / "proof").out


def test_the_pool_carries_long_messages_and_outlives_a_worker(tmp_path):
    numbers = [3, 7**100_000, 5]
    with run_tasks(small_tasks.square, numbers, jobs=2) as outcomes:
        assert dict(outcomes) == {index: number**2 for index, number in enumerate(numbers)}
    with run_tasks(small_tasks.die_at_first, [(tmp_path / "mark", 1)]) as outcomes:
        assert list(outcomes) == [(0, "survived")]


def test_a_busy_worker_ends_with_a_killed_parent(tmp_path):
    script = f"""
import sys
sys.path.append({os.path.dirname(small_tasks.__file__)!r})
from small_tasks import stay_busy
from pysolve.api.parallel import run_tasks
with run_tasks(stay_busy, [{str(tmp_path)!r}]) as outcomes:
    list(outcomes)
"""
    with subprocess.Popen([sys.executable, "-c", script]) as parent:
        try:
            wait_until(lambda: os.listdir(tmp_path))
            worker = int(os.listdir(tmp_path)[0])
            assert small_tasks.is_running(worker)
        finally:
            parent.kill()
    wait_until(lambda: not small_tasks.is_running(worker))


@pytest.mark.skipif(not WINDOWS, reason="other systems can")
def test_windows_says_that_it_cannot_confine():
    folder = EXAMPLES / "assignments/search"
    assert "on Windows" in refusal("grade", folder / "assignment.toml", folder / "answers")


def test_the_python_engine_needs_no_psutil_threads_or_processes():
    script = """
import os, subprocess, sys, threading
def refuse(*_, **__): raise RuntimeError("not on this system")
threading.Thread.start = subprocess.Popen.__init__ = refuse
for name in ("sysconf", "register_at_fork", "killpg", "fork", "sched_getaffinity"):
    vars(os).pop(name, None)
sys.modules.update(dict.fromkeys(["psutil", "fcntl", "resource", "llvmlite", "pyswip", "multiprocessing"]))
import pysolve
class Over:
    players, initial = ("a", "b"), 0
    def node(self, state): return pysolve.End((0, 0))
for game in ("mnk.game", Over()):
    print(pysolve.load(game).solve(engine="python").outcome)
print(pysolve.load("connect_four.game").solve(engine="python", timeout=0.2).status)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=100)
    assert done.stdout.split() == ["draw", "draw", "unknown"], done.stderr
