"""What runs without SWI-Prolog, and without llvmlite."""

import sys

import pytest
from command_line import EXAMPLES, ask, refusal, run

NOTE = "so another engine answers"


@pytest.fixture
def no_prolog(monkeypatch, tmp_path):
    monkeypatch.setenv("PYSOLVE_SWIPL", "no-such-swipl")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_llvmlite(monkeypatch):
    for name in list(sys.modules):
        if name.startswith(("llvmlite.", "pysolve.compiled.native.")):
            monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "llvmlite", None)


@pytest.mark.parametrize(
    "game, method, value",
    [
        ("mnk", "native compiled", "0"),
        ("grundy", "python sums", "-1"),
        ("morris", "native retrograde", "1"),
        ("two_ply", "python search", "3"),
        ("treblecross", "python search", "100"),
        ("kuhn_poker", "python sequence form", "-1/18"),
    ],
)
def test_another_engine_solves(no_prolog, game, method, value):
    answer = ask("solve", game)
    assert (answer["method"], answer["values"][answer["players"][0]]) == (method, value)
    assert answer["notes"][-1].endswith(NOTE)


@pytest.mark.parametrize(
    "words",
    [
        "solve three_game --all-moves",
        "solve sacrifice --depth 1",
        "solve roads --algorithm clairvoyant",
        "solve stag_hunt",
        "explain three_game",
        "trace two_ply",
        "check three_game",
        "check two_ply",
        "prove three_game -o proof",
        "play three_game",
        "sweep grundy -p N=3..4 --jobs 1",
    ],
)
def test_every_command_that_solves_says_so_once(no_prolog, words):
    done = run(*words.split(), stdin="1\n")
    assert (done.out + done.err).count(NOTE) == 1


@pytest.mark.parametrize(
    "words",
    [
        "solve two_ply --engine python",
        "count three_game",
        "check three_game --against three_game",
        "matrix stag_hunt",
        "export three_game -o g.pl",
        "export roads -o g.efg",
        "exercise --count 1 --branching 3 --depth 2 --seed 1 -o sheets",
    ],
)
def test_the_rest_never_needed_prolog(no_prolog, words):
    assert run(*words.split()).err == ""


def test_a_proof_is_verified(no_prolog):
    run("prove", "three_game", "-o", "proof")
    assert ask("verify", "three_game", "proof")["ok"]


@pytest.mark.parametrize(
    "words",
    ["solve grundy.pl", "solve mnk --engine prolog", "trace two_ply --engine prolog", "query two_ply true"],
)
def test_prolog_says_what_it_needs(no_prolog, words):
    assert "no-such-swipl" in refusal(*words.split())


def test_only_native_needs_llvmlite(no_llvmlite):
    assert "needs llvmlite" in refusal("solve", "mnk", "--engine", "native")
    assert "needs llvmlite" in refusal("check", "three_game", "--engine", "native")
    assert ask("solve", "mnk")["method"] == "prolog compiled"
    assert "native" not in run("check", EXAMPLES / "three_game.game").out


def test_with_neither(no_prolog, no_llvmlite):
    answer = ask("solve", "three_game")
    assert (answer["method"], answer["outcome"]) == ("python search", "draw")
