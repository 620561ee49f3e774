"""The worker: limits, interruptions, threads, forks, and no process left behind."""

import gc
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from command_line import COMMAND, refusal

import pysolve

SPINS = "initial(a).\nmove(a, go, b) :- catch(spin, _, fail).\nspin :- spin.\n"


@pytest.fixture(autouse=True, params=["pyswip", "swipl"])
def transport(request, monkeypatch):
    monkeypatch.setenv("PYSOLVE_TRANSPORT", request.param)


def worker_of(game):
    return psutil.Process(game.query("current_prolog_flag(pid, P)")[0]["P"])


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("engine", ["prolog", "python"])
def test_a_swallowed_limit_is_not_a_loss_and_the_game_still_works(engine):
    with pysolve.loads(SPINS, "prolog") as game:
        result = game.solve(timeout=0.3, engine=engine)
        assert (result.status, result.outcome, result.value) == ("unknown", None, None)
        assert game.query("initial(S)") == [{"S": "a"}]


@pytest.mark.parametrize(
    "rules",
    [
        "move(N, up, M) :- M is N + 1.",
        "move(N, up, N) :- grow(N).\ngrow(N) :- grow(s(N)), N \\== 1.",
        ":- dynamic f/1.\nmove(_, up, _) :- numlist(1, 999, L), repeat, assertz(f(L)), fail.",
    ],
)
def test_the_memory_limit(rules):
    with pysolve.loads(f"initial(0).\n{rules}", "prolog") as game:
        assert "memory limit of 80 MiB" in game.solve(memory="80M").reason


def test_a_directive_that_never_returns():
    with pytest.raises(pysolve.LimitReached):
        pysolve.loads(":- repeat, fail.", "prolog", timeout=1)


def test_a_killed_worker_is_an_error_and_comes_back():
    with pysolve.loads(SPINS, "prolog") as game:
        threading.Timer(0.2, worker_of(game).kill).start()
        with pytest.raises(pysolve.EngineError, match="signal 9"):
            game.solve()
        assert game.query("true") == [{}]


def test_games_do_not_share_a_database_and_threads_take_turns():
    with pysolve.load("grundy.pl") as grundy, pysolve.load("nim.pl") as nim, ThreadPoolExecutor(4) as pool:
        positions = [grundy.after(move) for move in grundy.moves()] * 8 + [nim.after("take(3,2)")] * 8
        outcomes = list(pool.map(lambda position: position.solve().outcome, positions))
    assert outcomes == ["win"] * 24 + ["loss"] * 8


def test_a_dropped_game_takes_its_worker_and_descriptors_with_it():
    gc.collect()
    before = psutil.Process().num_fds()
    game = pysolve.load("grundy.pl")
    game.solve()
    worker = worker_of(game)
    del game
    assert gone(worker) and psutil.Process().num_fds() == before


def test_a_forked_child_gets_its_own_worker():
    script = """
import os, pysolve
game = pysolve.load("grundy.pl")
ask = lambda: game.query("current_prolog_flag(pid, P)")
first = ask()
if os.fork() == 0:
    print(ask() != first, game.solve().outcome, flush=True)
    raise SystemExit
os.wait()
print(ask() == first)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=100)
    assert (done.stdout, done.stderr) == ("True loss\nTrue\n", "")


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_the_worker_ends_with_its_parent(sent, status, tmp_path):
    started = tmp_path / "started"
    (tmp_path / "g.pl").write_text(SPINS.replace("catch(", f"tell('{started}'), told, catch("))
    parent = subprocess.Popen([*COMMAND, "solve", tmp_path / "g.pl"], stderr=subprocess.PIPE, text=True)
    wait_until(started.exists)
    (worker,) = psutil.Process(parent.pid).children()
    parent.send_signal(sent)
    assert "Traceback" not in parent.communicate(timeout=60)[1]
    assert parent.returncode == status
    wait_until(lambda: gone(worker))


def test_the_users_init_file_and_locale_change_nothing(tmp_path, monkeypatch):
    (tmp_path / "swi-prolog").mkdir()
    (tmp_path / "swi-prolog/init.pl").write_text(":- set_prolog_flag(double_quotes, codes).\n:- halt.\n")
    for name, value in {"XDG_CONFIG_HOME": tmp_path, "LC_ALL": "C", "SWI_HOME_DIR": tmp_path}.items():
        monkeypatch.setenv(name, str(value))
    with pysolve.loads('initial(a). move(a, "é", b).', "prolog") as game:
        assert game.moves() == ['"é"']


def test_missing_prolog_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.delenv("PYSOLVE_SWIPL", raising=False)
    (tmp_path / "brew").touch(mode=0o755)
    monkeypatch.setenv("PATH", os.fspath(tmp_path))
    monkeypatch.setattr(sys, "prefix", os.fspath(tmp_path))
    assert "brew install swi-prolog" in refusal("solve", "grundy.pl")


def test_standard_input_may_be_closed():
    done = subprocess.run(["sh", "-c", '"$@" <&-', "sh", *COMMAND, "solve", "grundy.pl"], capture_output=True)
    assert done.stdout.startswith(b"first loses"), done.stderr
