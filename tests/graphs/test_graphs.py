import random

import pytest

from pysolve.formats.explicit import ExplicitRules
from pysolve.graphs.attractor import Attractor
from pysolve.graphs.explore import Walk
from pysolve.model.moves import Move
from pysolve.model.place import Place
from pysolve.model.rules import End, Turn, successors
from pysolve.reference.retrograde import Retrograde


def random_graph(seed):
    rng = random.Random(seed)
    # Positions 10 and 11 are no keys, and moves may repeat.
    children = {position: rng.choices(range(12), k=rng.randrange(4)) for position in range(10)}
    return children, set(rng.sample(range(10), 5)), rng.sample(range(12), 3)


def by_definition(children, opposed, targets):
    distances = dict.fromkeys(targets, 0)
    while True:
        added = [
            position
            for position, moves in children.items()
            if moves and position not in distances
            if (all if position in opposed else any)(child in distances for child in moves)
        ]
        if not added:
            return distances
        distances |= dict.fromkeys(added, 1 + max(distances.values()))


def test_distances_are_the_rounds_of_the_fixed_point():
    for seed in range(500):
        children, opposed, targets = random_graph(seed)
        found = Attractor(children, opposed.__contains__).towards(targets)
        assert found == by_definition(children, opposed, targets)
        assert list(found.values()) == sorted(found.values())


def test_further_targets_give_only_what_they_add():
    for seed in range(500):
        children, opposed, targets = random_graph(seed)
        attractor = Attractor(children, opposed.__contains__)
        first = attractor.towards(targets[:1])
        later = attractor.towards(target for target in targets if target not in first)
        assert sorted([*first, *later]) == sorted(by_definition(children, opposed, targets))


def ladder(top):
    """Climb one rung or two. Whoever moves, the first player wins at the top."""
    turns = [Turn(0, [(Move(str(k)), min(rung + k, top)) for k in (1, 2)]) for rung in range(top)]
    return ExplicitRules(("a", "b"), [*turns, End((1, -1))])


@pytest.mark.parametrize(("limit", "found"), [(100, 10), (4, 5)])
def test_a_walk_finds_shortest_plays_until_it_passes_its_limit(limit, found):
    walk = Walk(Place.start(ladder(9)))
    for batch in walk.batches(limit, size=1):
        walk.expand(successors(batch[0].node()))
    assert [place.state for place in walk.places] == list(range(found))
    assert [len(place.played()) for place in walk.places] == [(rung + 1) // 2 for rung in range(found)]


def test_an_interrupted_analysis_leaves_no_trace(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    rules = ladder(9)
    solved = Retrograde(rules)
    solved.settle(Place(rules, 7))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(solved, "_settle_component", interrupt)
        solved.settle(Place.start(rules))
    assert len(solved.graph) == 3
    solved.settle(Place.start(rules))
    assert solved.values == [[1] * 10, [-1] * 10]
