"""Past 1,000 rows the prover picks moves of its own."""

import pytest

import pysolve
from pysolve.api.questions import proving
from pysolve.proof import prover

TAKE = "game g\nplayers a, b\nstate n: 0..99 = 30\nmove take(k in 1..3) if k <= n: n -= k\nstuck loses\n"


def test_the_estimate_shortens_a_large_proof():
    """The solver's own moves take 16,652 rows."""
    game = pysolve.load("breakthrough", params={"W": 3, "H": 5})
    found = game.verify(game.prove(engine="native"))
    assert found.values == {"white": -1, "black": 1}
    assert found.rows < 12_000


@pytest.mark.parametrize("engine", ["native", "prolog"])
@pytest.mark.parametrize("estimate", ["n", "-n", "1 // (n - 20)"])
def test_a_bad_or_faulty_estimate_cannot_spoil_a_proof(estimate, engine, monkeypatch):
    monkeypatch.setattr(prover, "_LARGE", 3)
    game = pysolve.loads(f"{TAKE}estimate(p) = {estimate}")
    assert game.verify(game.prove(engine=engine)).values == {"a": 1, "b": -1}


def test_an_estimate_that_likes_a_loop_still_makes_progress(monkeypatch):
    monkeypatch.setattr(prover, "_LARGE", 0)
    monkeypatch.setattr("pysolve.model.solver.Solver.values_are_cheap", lambda _: True)
    waiting = TAKE.replace("move take", "move wait if me == a and n > 0: turn := me\nmove take")
    game = pysolve.loads(f"{waiting}estimate(p) = n")
    assert game.verify(game.prove(engine="python")).values == {"a": 1, "b": -1}


@pytest.mark.parametrize(
    ("engine", "many", "large", "engines"),
    [
        (None, 100, 3, ["prolog"]),
        (None, 10, 3, ["native"]),
        (None, 10, 1000, ["native", "prolog"]),
        ("prolog", 10, 3, ["prolog"]),
    ],
)
def test_only_a_large_proof_leaves_the_default_engine(engine, many, large, engines, monkeypatch):
    used, prove = [], prover.prove
    monkeypatch.setattr(proving, "_MANY_POSITIONS", many)
    monkeypatch.setattr(prover, "_LARGE", large)
    monkeypatch.setattr(prover, "prove", lambda *given: used.append(given[1].method.engine) or prove(*given))
    game = pysolve.loads(TAKE)
    assert game.verify(game.prove(engine=engine)).values == {"a": 1, "b": -1}
    assert used == engines
