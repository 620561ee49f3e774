"""Negation within one relation, and the names that GDL-II reserves."""

import random

import pytest

import pysolve

DOORS = """(role guest) (init start) (legal guest left) (legal guest right)
(<= (next (opened ?d)) (does guest ?d)) (<= terminal (true (opened ?d)))
(<= (goal guest 100) (true (opened right)))
"""
ZERO = "(<= (goal guest 0) (true (opened left)))\n"
PAIR = """(role a) (role random) (init start) (legal a noop) (legal random left) (legal random right)
(<= (next (opened ?d)) (does random ?d)) (<= terminal (true (opened ?d)))
(<= (goal a 100) (true (opened right))) (<= (goal a 0) (true (opened left)))
"""


@pytest.fixture(params=["prolog", "python"])
def solve(request, monkeypatch):
    if request.param == "python":
        monkeypatch.setenv("PYSOLVE_SWIPL", "no-such-swipl")

    def solve(text):
        with pysolve.loads(text, "gdl") as game:
            return game.solve(all_moves=True)

    return solve


@pytest.mark.parametrize(
    "more",
    [
        "(<= (goal guest 0) (not (goal guest 100)))",
        "(<= (goal ?p 0) (role ?p) (not (scored ?p))) (<= (scored ?p) (goal ?p ?n) (distinct ?n 0))",
        "(<= (goal guest 50) (not (goal guest 100)) (not (true (opened left))))"
        "(<= (goal guest 0) (not (or (goal guest 100) (goal guest 50))))",
        ZERO + "(<= (legal guest wait) (not (legal guest left)))",
        ZERO + "(<= (next (missed ?d)) (legal guest ?d) (not (next (opened ?d))))",
        # Neither of these is about what a role perceives.
        ZERO + "(sees tower gate)",
        "(<= (sees guest ?d) (true (opened ?d))) (<= (goal guest 0) (sees guest left))",
        ZERO + "(<= (sees_xml random ?fact) (true ?fact))",
    ],
)
def test_doors(more, solve):
    result = solve(DOORS + more)
    assert (result.moves, result.warnings) == ({"left": 0, "right": 100}, [])


@pytest.mark.parametrize("seed", range(3))
def test_the_kernel_of_a_graph_without_cycles(seed, solve):
    rng = random.Random(seed)
    edges = [(a, b) for a in range(12) for b in range(a) if rng.random() < 0.25]
    wins = set()
    for a, b in edges:
        wins |= {a} if b not in wins else set()
    text = " ".join([*(f"(edge {a} {b})" for a, b in edges), *(f"(legal me {n})" for n in range(12))])
    text += """(role me) (init start) (<= (next (at ?n)) (does me ?n)) (<= terminal (true (at ?n)))
    (<= (wins ?x) (edge ?x ?y) (not (wins ?y)) (not (true start)))
    (<= (goal me 100) (true (at ?n)) (wins ?n)) (<= (goal me 0) (not (goal me 100)))"""
    assert solve(text).moves == {str(n): 100 * (n in wins) for n in range(12)}


@pytest.mark.parametrize(
    "more",
    [
        "(<= (goal guest 0) (not (goal guest 50))) (<= (goal guest 50) (not (goal guest 0)))",
        "(edge 1 2) (edge 2 3) (edge 3 1) (<= (wins ?x) (edge ?x ?y) (not (wins ?y)))",
        "(<= (p ?x) (true (opened ?x)) (not (p ?x)))",
    ],
)
def test_an_atom_that_depends_on_its_own_negation_is_refused(more):
    with pytest.raises(pysolve.InputError, match="not stratified"):
        pysolve.loads(DOORS + more, "gdl")


def test_random_with_goals_of_its_own_is_a_player(solve):
    result = solve(PAIR + "(<= (goal random 100) (goal a 0)) (<= (goal random 0) (goal a 100))")
    assert result.values == {"a": 0, "random": 100}
    assert "read as a player" in result.warnings[0]


@pytest.mark.parametrize("more", ["", "(goal random 0)", "(<= (goal random ?n) (goal a ?n)) (sees a hello)"])
def test_gdl_ii_is_refused(more):
    with pytest.raises(pysolve.InputError, match="GDL-II"):
        pysolve.loads(PAIR + more, "gdl")


def test_a_turn_that_rests_on_ten_thousand_cases(solve):
    text = """(role ann) (role bob) (rival ann bob) (rival bob ann) (tick 0 1) (tick 1 2)
    (d 0) (d 1) (d 2) (d 3) (d 4) (d 5) (d 6) (d 7) (d 8) (d 9) (init (turn ann)) (init (time 0))
    (<= (legal ?p go) (true (turn ?p))) (<= (legal ?p noop) (role ?p) (not (true (turn ?p))))
    (<= pattern (d ?a) (d ?b) (d ?c) (d ?e) (true (code ?a ?b ?c ?e)))
    (<= (next (turn ?p)) (true (turn ?p)) pattern)
    (<= (next (turn ?q)) (true (turn ?p)) (rival ?p ?q) (not pattern))
    (<= (next (time ?m)) (true (time ?n)) (tick ?n ?m)) (<= terminal (true (time 2)))
    (<= (goal ?p 50) (role ?p))"""
    assert solve(text).values == {"ann": 50, "bob": 50}
