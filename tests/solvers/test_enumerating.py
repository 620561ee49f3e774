"""Native chance and compiled Prolog's retrograde analysis, against brute forces of the tests' own."""

import random
from fractions import Fraction
from functools import cache

import pytest
from random_graphs import KINDS, SIZE, brute_force, random_graph
from random_programs import random_program

import pysolve
from pysolve.model.options import Options
from pysolve.solvers import enumerating
from pysolve.solvers.method import Job

PLACES = 16
slow = pytest.mark.slow


def solver_of(make, game):
    return make(Job(game._session, Options()))


@pytest.mark.parametrize(
    ("kind", "seed"), [("payoffs", 0), *(pytest.param(k, s, marks=slow) for k in KINDS for s in (1, 2, 3))]
)
def test_compiled_prolog_on_a_random_graph(kind, seed):
    text, moves, pays = random_graph(seed, kind)
    values, distances = brute_force(moves, pays)
    with pysolve.loads(text) as game:
        solver = solver_of(enumerating.prolog_retrograde, game)
        assert solver.solve(game._place).values[0] == values[SIZE]
        answers = solver.solve_moves(game._place)
    assert [answer.values[-1] for answer in answers] == [values[at] for at in range(SIZE)]
    assert [answer.distance for answer in answers] == [distances[at] for at in range(SIZE)]


def random_dice(seed):
    """A .game on a random acyclic graph, and the first player's value from each place, with them to move."""
    rng, lines, nodes = random.Random(seed), [], {}
    for at in range(PLACES - 4):
        targets = [rng.randrange(at + 1, min(PLACES, at + 6)) for _ in range(rng.randint(1, 5))]
        kind = rng.choice(["bag", "rules", "move", "again"])
        nodes[at] = kind, targets
        if kind == "bag":
            lines.append(f"chance draw{at}(n in {targets}) if at == {at}: at := n")
            continue
        for n, to in enumerate(targets):
            word = "chance" if kind == "rules" else "move"
            lines.append(
                f"{word} m{at}_{n} if at == {at}:\n    at := {to}" + "\n    turn := me" * (kind == "again")
            )
    pays = {at: rng.choice([-(10**15), -3, -1, 0, 2, 7]) for at in range(PLACES - 4, PLACES)}
    lines += [f"payoff(p) = (if p == turn then {pay} else {-pay}) if at == {at}" for at, pay in pays.items()]

    @cache
    def worth(at):
        if at in pays:
            return pays[at]
        kind, targets = nodes[at]
        if kind in ("bag", "rules"):
            return Fraction(sum(map(worth, targets)), len(targets))
        return max(worth(to) * (1 if kind == "again" else -1) for to in targets)

    head = f"game dice\nplayers a, b\nstate at: 0..{PLACES} = 0\n"
    return head + "\n".join(lines) + "\n", [worth(at) for at in range(PLACES)]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=slow) for seed in range(1, 8))])
def test_native_chance_on_a_random_graph(seed):
    text, values = random_dice(seed)
    game = pysolve.loads(text)
    places = [game.at(set={"at": at})._place for at in range(PLACES)]
    assert [
        each.values[0] for each in solver_of(enumerating.native_chance, game).solve_each(places)
    ] == values


DRAWS = """game cards
players solo
state deck: bag[4] of 1..3 = [1, 1, 2, 3]
state total: 0..9 = 0
chance deal(n in deck) if count(deck) > 2:
    deck -= [n]
    total += n
payoff(p) = total * total if count(deck) == 2
"""


def test_every_copy_in_a_bag_is_as_likely():
    game = pysolve.loads(DRAWS)
    # The six pairs total 2, 3, 3, 4, 4 and 5.
    assert solver_of(enumerating.native_chance, game).solve(game._place).values == [Fraction(79, 6)]


@slow
@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        (DRAWS.replace("0..9", "0..4"), pysolve.RuleError, "total"),
        (
            "game g\nplayers a\nstate n: 0..1 = 0\nchance c(k in 0..1): n := k\nwin(p) if n == 1",
            None,
            "cycle",
        ),
        (DRAWS.replace("solo", "a, b"), None, "not zero-sum"),
    ],
)
def test_what_native_chance_cannot_answer(text, error, words):
    game = pysolve.loads(text)
    with pytest.raises(error or pysolve.NotApplicable, match=words):
        solver_of(enumerating.native_chance, game).solve(game._place)


@slow
@pytest.mark.parametrize("seed", range(10))
def test_generated_programs_with_chance(seed):
    game = pysolve.loads(random_program(seed, players=2, extras=False, risk=0))
    rules = game._session.rules

    @cache
    def worth(state):
        node = rules.node(state)
        if isinstance(node, pysolve.End):
            return node.payoffs[0]
        if isinstance(node, pysolve.Chance):
            return sum(odds * worth(result) for _, odds, result in node.outcomes)
        return (min if node.player else max)(worth(result) for _, result in node.moves)

    try:
        found = solver_of(enumerating.native_chance, game).solve(game._place)
    except pysolve.RuleError:
        with pytest.raises(pysolve.RuleError):
            worth(rules.initial)
    except pysolve.NotApplicable as refusal:
        pytest.skip(refusal.message)
    else:
        assert found.values[0] == worth(rules.initial)
