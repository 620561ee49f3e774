"""Ctrl-C, a killed worker and a full disk: a message, a status, no half-written file and no process left."""

import os
import resource
import shlex
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress

import psutil
import pytest
from command_line import COMMAND, EXAMPLES
from small_tasks import is_running, wait_until

FILES = {
    # It is past what loading tries of it before it says that it has started.
    "endless.pl": "initial(a).\n"
    "move(a, go, b) :- between(1, inf, N), N =:= 300000, open(started, write, _), fail.\n",
    "any.proof": '{"format": "pysolve-certificate", "version": 1, "game": "", "after": [], "players":'
    '["first", "second"], "claims": [{"player": "first", "gets": "at least", "rows": [["0", 0, {}]]}]}',
    "slow/ann.py": "def alphabeta(state):\n    while True:\n        pass\n",
    **dict.fromkeys(["old.proof", "old.svg", "old.html", "old.csv", "old.efg", "old.pl"], "old"),
}
# Enough for Python to have started and be at work.
BUSY_SECONDS = 0.9


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "slow").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    shutil.copytree(EXAMPLES / "assignments" / "search", tmp_path / "search")
    return tmp_path


def with_ctrl_c():
    # A test runner that was started in the background ignores it, and so would its children.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def started(line, folder, prepare=with_ctrl_c):
    """The command in a process group of its own, as a shell would run it."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with psutil.Popen(
        [*COMMAND, *shlex.split(line)], cwd=folder, text=True, process_group=0, preexec_fn=prepare, **pipes
    ) as command:
        try:
            yield command
        finally:
            with suppress(psutil.NoSuchProcess):
                command.kill()


def at_work(command, folder, seconds=BUSY_SECONDS):
    """Wait until the endless rule runs, or much time has been spent. Give the workers, youngest last."""

    def busy():
        assert command.poll() is None, command.communicate()
        if "endless.pl" in command.args:
            return (folder / "started").exists()
        with suppress(psutil.NoSuchProcess):
            return sum(sum(p.cpu_times()[:4]) for p in (command, *command.children(True))) > seconds

    wait_until(busy, 60)
    return sorted(command.children(True), key=psutil.Process.create_time)


def ending(command, folder, workers=()):
    """The status and messages, once it is seen that nothing is left behind or spoilt."""
    _, messages = command.communicate(timeout=60)
    wait_until(lambda: not any(is_running(worker.pid) for worker in workers))
    assert list(folder.rglob("*.tmp")) == []
    assert {path.name: path.read_text() for path in folder.glob("old.*") if path.read_text() != "old"} == {}
    return command.returncode, messages


@pytest.mark.parametrize(
    "line",
    [
        "solve endless.pl",
        "solve connect_four.game --engine python",
        "solve connect_four.game --engine native",
        "check endless.pl",
        "count endless.pl",
        "trace endless.pl -o old.svg",
        "explain endless.pl -o old.svg",
        "prove endless.pl -o old.proof",
        "verify endless.pl any.proof",
        "play endless.pl --as second",
        "matrix endless.pl",
        "sweep endless.pl -p S=a --state S -o old.csv",
        "export endless.pl -o old.efg",
        "query endless.pl move(a,_,_)",
        "exercise --count 2000 -o sheets",
        "grade search/assignment.toml slow --gradescope results.json",
    ],
)
def test_ctrl_c(line, folder):
    with started(line, folder) as command:
        workers = at_work(command, folder)
        os.killpg(command.pid, signal.SIGINT)
        assert ending(command, folder, workers) == (130, "interrupted\n")


def test_ctrl_c_while_an_import_builds_a_dataclass(tmp_path):
    (tmp_path / "interrupted.py").write_text(
        "import runpy, pysolve.cli.main\n"
        "pysolve.cli.main._run = lambda words: exec('raise KeyboardInterrupt')\n"
        "runpy.run_module('pysolve', run_name='__main__')\n"
    )
    done = subprocess.run([*COMMAND[:-1], "interrupted"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "interrupted\n")


@pytest.mark.parametrize("line", ["solve endless.pl", "prove endless.pl -o old.proof"])
def test_a_killed_worker(line, folder):
    with started(line, folder) as command:
        workers = at_work(command, folder)
        workers[-1].kill()
        status, messages = ending(command, folder, workers)
    assert (status, "the Prolog worker was ended by signal 9" in messages) == (2, True)


def test_a_killed_pool_process_takes_its_prolog_worker_along(folder):
    with started("sweep endless.pl -p S=a --state S", folder) as command:
        workers = []
        for _attempt in range(2):
            workers += at_work(command, folder)
            (folder / "started").unlink()
            command.children()[0].kill()
        status, messages = ending(command, folder, workers)
    assert (len(workers), status, "worker process was ended by signal 9" in messages) == (4, 2, True)


@pytest.mark.parametrize(
    "line",
    [
        "prove two_ply.tree --engine python -o old.proof",
        "explain two_ply.tree --engine python -o old.html",
        "trace two_ply.tree --engine python -o old.svg",
        "export two_ply.tree -o old.efg",
        "export nim.game -o old.pl",
        "sweep grundy.game -p N=3..4 --engine python --jobs 1 -o old.csv",
        "exercise --count 1 -o sheets",
        "grade search/assignment.toml search/answers/model_python.py -o marks",
    ],
)
def test_a_full_disk(line, folder, monkeypatch):
    # Python would keep the bytecode files that the limit cuts short, and fail on them ever after.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

    before = set(folder.rglob("*"))
    with started(line, folder, fill) as command:
        status, messages = ending(command, folder)
    assert (status, "cannot write this file: file too large" in messages) == (2, True), messages
    assert [path for path in set(folder.rglob("*")) - before if path.is_file()] == []
