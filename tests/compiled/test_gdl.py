"""GDL in machine code, held to the same rules run in Prolog."""

import random
from pathlib import Path

import pytest

import pysolve
from pysolve.compiled.form.dag import Graph
from pysolve.compiled.gdl.network import Network
from pysolve.formats import gdl
from pysolve.formats.gdl.grounding import ground
from pysolve.model.definition import Setup
from pysolve.model.source import Source
from tests.outside.test_gdl_meaning import PAIRS, kif, least_model, random_program

TREBLECROSS = Path(__file__).parents[2] / "examples" / "treblecross.kif"
TURNS = {
    "control": """(init (control a)) (<= (moves ?r) (true (control ?r)))
        (<= (next (control ?r)) (role ?r) (not (true (control ?r))))""",
    "flag": """(<= (moves a) (not (true late))) (<= (moves b) (true late)) (<= (next late) (moves a))""",
    "again": """(init (control b)) (<= (moves ?r) (true (control ?r)))
        (<= again (does ?r (go ?x)) (true (lit ?x)))
        (<= (next (control ?r)) (moves ?r) again)
        (<= (next (control ?r)) (role ?r) (not (moves ?r)) (not again))""",
    "owner": """(<= (moves a) (true (at ?x)) (mine ?x)) (<= (moves b) (true (at ?x)) (not (mine ?x)))
        (mine 0) (mine 3) (mine 4)""",
    "alone": "(moves a)",
}


def random_game(seed):
    """A token walks a graph and flips lamps. Who moves, whether play can repeat and what is paid all vary."""
    rng, size = random.Random(seed), 8
    turns = list(TURNS)[seed % len(TURNS)]
    cyclic, opposed = seed % 3 == 1, seed % 4 != 2
    text = ["(role a)", "" if turns == "alone" else "(role b)", TURNS[turns], "(init (at 0)) (init (lit 2))"]
    for node in range(size - 1):
        onward = range(node + 1, min(size, node + 4))
        text += [f"(edge {node} {to})" for to in rng.sample(onward, min(len(onward), rng.randint(2, 3)))]
        text += [f"(edge {node} {rng.randrange(node + 1)})"] * (cyclic and rng.random() < 0.5)
    text += [f"(wire {rng.randrange(size)} {rng.randrange(size)})" for _ in range(10)]
    text.append(f"""
        (<= (legal ?r (go ?y)) (moves ?r) (true (at ?x)) (edge ?x ?y))
        (<= (legal ?r noop) (role ?r) (not (moves ?r)))
        (<= (next (at ?y)) (does ?r (go ?y)))
        (<= (flipped ?z) (does ?r (go ?y)) (or (wire ?y ?z) (wire ?z ?y)))
        (<= (next (lit ?z)) (flipped ?z) (not (true (lit ?z))))
        (<= (next (lit ?z)) (true (lit ?z)) (not (flipped ?z)))
        (live {rng.randrange(size)})
        (<= (live ?y) (live ?x) (or (wire ?x ?y) (wire ?y ?x)) (true (lit ?y)))
        (<= terminal (true (at {size - 1})))""")
    one, other = (f"({rng.choice(['live {}', 'true (lit {})']).format(rng.randrange(size))})" for _ in "ab")
    for first in (one, f"(not {one})"):
        for second in (other, f"(not {other})"):
            goal = rng.choice([0, 20, 50, 75, 100])
            theirs = 100 - goal if opposed else rng.choice([0, 30, 100])
            text.append(f"(<= (goal a {goal}) {first} {second}) (<= (goal b {theirs}) {first} {second})")
    return "\n".join(text)


SEEDS = [seed if seed < 3 else pytest.param(seed, marks=pytest.mark.slow) for seed in range(20)]


@pytest.mark.parametrize("seed", SEEDS)
def test_values_and_tables_are_those_of_the_prolog_rules(seed, tmp_path):
    with pysolve.loads(random_game(seed), "gdl") as game:
        answer, expected = game.solve(engine="native"), game.solve(engine="prolog")
        assert (answer.engine, answer.values) == ("native", expected.values)
        made, listed = (game.tablebase(tmp_path / name, engine=name) for name in ("native", "python"))
        assert made.method == "native retrograde"
        for name in ("values", "distance", "won", "lost", "drawn", "longest"):
            assert getattr(made, name) == getattr(listed, name), name
        # The checker holds every entry to the moves that Prolog gives.
        assert not game.verify(tmp_path / "native").problems


@pytest.mark.parametrize("seed", range(20))
def test_the_network_derives_the_least_model(seed):
    rng = random.Random(seed)
    strata = random_program(rng, 0)
    rules = [rule for stratum in strata for rule in stratum]
    fixed = [("fixed0", *pair) for pair in rng.sample(PAIRS, 4)]
    text = ["(role a) (<= terminal (true done)) (goal a 0)", *map(kif, fixed)]
    text += [f"(init (f {x} {y}))" for x, y in PAIRS] + [kif(("<=", head, *body)) for head, body in rules]
    text += [f"(<= (legal a ({head[0]} ?x ?y)) ({head[0]} ?x ?y))" for head, _ in rules]
    network = Network(ground(gdl.read(Source("g.kif", "\n".join(text)), Setup()).typed), Graph(10**6))
    state = rng.sample(PAIRS, 4)
    facts = fixed + [("true", *pair) for pair in state]
    truths = network.given({("f", *pair): int(pair in state) for pair in PAIRS})
    assert set(network.legal(truths, 0)) == least_model(strata, facts) - set(facts)


def test_a_bundled_game_is_counted_and_solved_from_any_position():
    with pysolve.load(TREBLECROSS) as game:
        assert game.count(engine="native") == game.count()
        position = game.after(game.moves()[0])
        assert position.solve(engine="native").method == "native compiled"
        native, prolog = (position.solve(engine=name, quickest=True) for name in ("native", "prolog"))
        assert (native.values, native.distance) == (prolog.values, prolog.distance)


TWO_STEPS = """(role a) (role b) (init (at 0)) (goal a 50)
    (<= (next (at 1)) (true (at 0))) (<= (next (at 2)) (true (at 1)))
    (<= terminal (true (at 2))) (<= (legal a go) (true (at ?x))) (<= (legal b noop) (true (at 0)))"""


@pytest.mark.parametrize(
    "more",
    [
        "(goal b 50)",
        "(legal b noop)",
        "(legal b noop) (goal b 50) (goal b 0)",
        pytest.param("(legal b noop) (goal b high)", marks=pytest.mark.slow),
    ],
)
def test_a_fault_is_the_one_that_prolog_reports(more):
    with pysolve.loads(TWO_STEPS + more, "gdl") as game:
        faults = []
        for engine in ("native", "prolog"):
            with pytest.raises(pysolve.RuleError) as fault:
                game.solve(engine=engine)
            faults.append(str(fault.value))
        assert faults[0] == faults[1]


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ("(<= (legal ?r stop) (role ?r) (true (at 1)))", "both players have a choice at once"),
        ("(role c) (legal c noop) (goal c 0)", "3 roles"),
        ("(init (n 0)) (<= (next (n (s ?x))) (true (n ?x)))", "more than 2,000 facts|nest too deeply"),
    ],
)
def test_what_cannot_be_compiled_is_refused_with_the_reason(more, reason):
    text = f"{TWO_STEPS} (legal b noop) (goal b 50) {more}"
    with pysolve.loads(text, "gdl") as game, pytest.raises(pysolve.NotApplicable, match=reason):
        game.solve(engine="native")


def test_facts_may_be_named_like_prolog_operators():
    rules = """(role a) (init (- 1 2)) (init (mod a 007)) (init (. a b)) (legal a go) (goal a 70)
        (<= (next (+ 1 2)) (does a go)) (<= terminal (true (+ 1 2)))"""
    with pysolve.loads(rules, "gdl") as game:
        assert game.solve(engine="native").values == {"a": 70}
