"""Both engines against each other and against an oracle, on trees with many ties."""

import random
from fractions import Fraction

import pytest
from limited_trees import HIGH, LOW, cut_down, forest, leaves_read, node_at, value

import pysolve

KINDS = {
    "zero-sum": {},
    "chance": {"chance": 0.35},
    "general-sum": {"opposite": False, "chance": 0.15},
    "three players": {"players": 3, "opposite": False, "chance": 0.15},
}


@pytest.fixture(scope="module", params=KINDS)
def cases(request):
    trees, text = forest(request.param, 25, **KINDS[request.param])
    with pysolve.loads(text, format="tree") as game:
        yield [(tree, game.after(number)) for number, tree in enumerate(trees, 1)]


def random_limits(rng):
    choices = {
        "depth": [None, None, 0, 1, 2, 3, 9],
        "keep": [None, None, 1, 2],
        "threshold": [None, None, 0, Fraction(3, 2)],
        "order": ["rules", "best", "worst"],
    }
    return {name: rng.choice(options) for name, options in choices.items()}


def traced_by_both(position, **options):
    prolog, python = (position.trace(engine=engine, **options) for engine in ("prolog", "python"))
    own = {"engine": "", "method": "", "seconds": 0}
    assert prolog.to_json() | own == python.to_json() | own
    return prolog


def check_steps_and_cuts(trace, tree):
    seat = trace.result.players.index(trace.player)
    for step in trace.steps:
        if step.get("bound"):
            truth, said = value(node_at(tree, step["node"]), seat), Fraction(step["value"])
            assert {"exact": truth == said, "lower": truth >= said, "upper": truth <= said}[step["bound"]]
    for cut in trace.cuts:
        assert cut["ancestor"] == "root" or cut["node"].startswith(cut["ancestor"] + ".")
        ancestor = node_at(tree, cut["ancestor"])
        assert (ancestor.mover == seat) == (cut["kind"] == "alpha")
        assert Fraction(cut["bound"]) in [value(child, seat) for child in ancestor.children]
        assert not any(f"{leaf}.".startswith(f"{path}.") for leaf in trace.leaves for path in cut["pruned"])


def test_values_moves_and_leaves_under_every_limit(cases):
    rng = random.Random(1)
    for tree, position in cases * 4:
        limits, cutoff = random_limits(rng), rng.choice(["equal", "equal", "strict", None])
        trace = traced_by_both(
            position, algorithm="alphabeta" if cutoff else "minimax", cutoff=cutoff, **limits
        )
        small, seat, result = cut_down(tree, **limits), tree.mover or 0, trace.result
        assert trace.leaves == leaves_read(small, seat, cutoff)
        assert result.value == value(small, seat)
        if tree.mover is not None and small.children:
            assert result.best_move == str(max(small.children, key=lambda child: value(child, seat)).number)
        limited = any(limits[name] is not None for name in ("depth", "keep", "threshold"))
        assert result.status == ("estimate" if limited else "exact")
        assert list(result.values.values()) == [value(small, each) for each in range(len(tree.worth))]
        check_steps_and_cuts(trace, small)


@pytest.mark.parametrize("cutoff", ["equal", "strict"])
def test_bounds_never_change_the_answer(cases, cutoff):
    for tree, position in cases:
        plain = position.trace(engine="python", cutoff=cutoff)
        trace = traced_by_both(position, bounds=(LOW, HIGH), cutoff=cutoff)
        assert list(trace.result.values.values()) == [value(tree, seat) for seat in range(len(tree.worth))]
        assert trace.result.line == plain.result.line
        assert set(trace.leaves) <= set(plain.leaves)
        check_steps_and_cuts(trace, tree)


def test_each_move_is_valued_at_the_same_horizon(cases, engine):
    for tree, position in cases[:10]:
        expected = [value(child, tree.mover or 0) for child in cut_down(tree, depth=2).children]
        for limit in ({"depth": 2}, {"depth": 2, "think": 600}):
            result = position.solve(engine=engine, all_moves=True, **limit)
            if result.details["depth"] == 2:
                assert list(result.moves.values()) == expected


def test_deepening_with_time_to_spare_reaches_the_value(cases, engine):
    for tree, position in cases[:10]:
        assert position.solve(engine=engine, think=600).value == value(tree, tree.mover or 0)


def test_maxn_obeys_the_limits_in_both_engines(cases):
    def predicted(node):
        below = [predicted(child) for child in node.children]
        if node.children and node.mover is None:
            weighed = [
                [child.odds * v for v in each] for child, each in zip(node.children, below, strict=True)
            ]
            return [sum(column) for column in zip(*weighed, strict=True)]
        return max(below, key=lambda each: each[node.mover], default=list(node.worth))

    rng = random.Random(2)
    for tree, position in cases:
        limits = random_limits(rng)
        for engine in ("prolog", "python"):
            result = position.solve(engine=engine, algorithm="maxn", **limits)
            assert list(result.values.values()) == predicted(cut_down(tree, **limits))
