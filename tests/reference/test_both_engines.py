"""Every algorithm of both engines, held to brute force on seeded random games.

A Prolog worker is slow to start, so the games with the same players share one program, whose
first move picks the game.
"""

import random
import re
from dataclasses import replace
from functools import cache
from itertools import count, islice

import pytest
from random_games import BruteForce, maxn_values, random_game, reachable, tree_values

from pysolve.api.game import Game
from pysolve.api.session import Session
from pysolve.formats.explicit import ExplicitRules
from pysolve.model.definition import Definition, Setup
from pysolve.model.moves import Move
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Turn, winner_takes
from pysolve.model.source import Source
from pysolve.solvers.plan import choose_solver

ENGINES = ["prolog", "python"]
SHAPES = {
    "tree": {"tree": True, "size": 14},
    "tree with chance": {"tree": True, "chance": True, "size": 14},
    "graph": {"chance": True, "size": 8},
    "cycles": {"cycles": True, "size": 7},
    "cycles with chance": {"cycles": True, "chance": True, "size": 7},
}
ACYCLIC = [shape for shape, options in SHAPES.items() if not options.get("cycles")]
GAMES_PER_SHAPE = 12


def nodes_of(rules):
    return [rules.node(state) for state in range(max(place.state for place in reachable(rules)) + 1)]


def plain_endings(players):
    """The ending that pays each list of payoffs, if one does."""
    words = {1: "win", -1: "lose"}
    endings = {
        winner_takes(p, players, sign): f"{words[sign]}(p{p})" for sign in words for p in range(players)
    }
    return endings | {(0,) * players: "draw"}


def moved(node, offset):
    if isinstance(node, Turn):
        return Turn(node.player, [(move, state + offset) for move, state in node.moves])
    if isinstance(node, Chance):
        return Chance([(move, probability, state + offset) for move, probability, state in node.outcomes])
    return node


class Collection:
    """With `plain`, games only end in win, lose or draw, so solvers may stop at a win."""

    def __init__(self, players, plain):
        endings = plain_endings(players)

        def wanted(rules):
            ends = [node for node in nodes_of(rules) if isinstance(node, End)]
            return len(rules.players) == players and plain == all(end.payoffs in endings for end in ends)

        nodes, self.games = [Turn(0, [])], {}
        for shape, options in SHAPES.items():
            candidates = (random_game(seed, **options) for seed in count())
            for rules in islice(filter(wanted, candidates), GAMES_PER_SHAPE):
                self.games.setdefault(shape, []).append((rules, len(nodes)))
                nodes[0].moves.append((Move(len(nodes)), len(nodes)))
                offset = len(nodes)
                nodes += [moved(node, offset) for node in nodes_of(rules)]
        self.rules = ExplicitRules([f"p{number}" for number in range(players)], nodes)
        program = self.rules.prolog()
        if plain:
            self.rules.traits = replace(self.rules.traits, numeric=False)
            program = re.sub(
                r"payoffs\(\[(.*)\]\)", lambda m: endings[tuple(map(int, m[1].split(",")))], program
            )
        self.session = Session(Definition(Source("random", ""), self.rules, lambda: program), Setup(), "tree")

    def solved(self, shape, **options):
        """Each game with an answer for each of its states, asked for one at a time in a random order."""
        for rules, offset in self.games[shape]:
            self.session.forget()
            places = reachable(self.rules, Place.start(self.rules).child(Move(offset), offset))
            random.Random(offset).shuffle(places)
            with self.session.working(timeout=60):
                solver = choose_solver(self.session, self.session.options(**options))
                answers = {place.state - offset: solver.solve(place) for place in places}
            yield rules, answers


@pytest.fixture(
    scope="module", params=[(1, False), (2, True), (2, False), (3, True), (3, False), (4, False)], ids=str
)
def collection(request):
    made = Collection(*request.param)
    with Game(made.session):
        yield made


brute_force = cache(BruteForce)


def best_moves(rules, state, value_of):
    node = rules.node(state)
    if not isinstance(node, Turn):
        return [None]
    values = {move: value_of(child, node.player) for move, child in node.moves}
    return [move for move, value in values.items() if value == max(values.values())]


def follow(rules, state, line):
    passed = []
    for move in line:
        passed.append(state)
        state = dict(rules.node(state).moves)[move]
    return passed, state


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("algorithm", ["auto", "retrograde"])
def test_values_moves_and_errors_in_games_with_cycles(collection, engine, algorithm):
    for shape in SHAPES.keys() - ACYCLIC:
        for rules, answers in collection.solved(shape, engine=engine, algorithm=algorithm):
            truth = brute_force(rules)
            moves = {state: answer.line[0] for state, answer in answers.items() if answer.line}
            for player in range(len(rules.players)):
                values = truth.values(player)
                for state, answer in answers.items():
                    assert abs(answer.values[player] - values[state]) <= answer.error, rules.prolog()
                assert truth.guaranteed_by(player, moves) == values, rules.prolog()
            for state, answer in answers.items():
                assert answer.error <= 1e-10 and (answer.status == "exact") == (answer.error == 0)
                assert answer.status == "exact" or rules.traits.chance
                passed, last = follow(rules, state, answer.line)
                assert last in passed or not isinstance(rules.node(last), Turn), rules.prolog()


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "algorithm, cutoff",
    [
        ("auto", None),
        ("retrograde", None),
        ("minimax", None),
        ("alphabeta", "equal"),
        ("alphabeta", "strict"),
    ],
)
def test_values_and_best_moves_without_cycles(collection, engine, algorithm, cutoff):
    any_best = engine == "prolog" and algorithm in ("auto", "retrograde")
    for shape in ACYCLIC:
        for rules, answers in collection.solved(shape, engine=engine, algorithm=algorithm, cutoff=cutoff):
            truth = [tree_values(rules, player) for player in range(len(rules.players))]
            for state, answer in answers.items():
                assert (answer.status, list(answer.values)) == ("exact", [value(state) for value in truth])
                best = best_moves(rules, state, lambda child, player, truth=truth: truth[player](child))
                assert next(iter(answer.line), None) in (best if any_best else best[:1]), rules.prolog()
                assert not isinstance(rules.node(follow(rules, state, answer.line)[1]), Turn)


@pytest.mark.parametrize("engine", ENGINES)
def test_maxn(collection, engine):
    for shape in ACYCLIC:
        for rules, answers in collection.solved(shape, engine=engine, algorithm="maxn"):
            for state, answer in answers.items():
                assert list(answer.values) == maxn_values(rules, state)
                best = best_moves(rules, state, lambda child, p, rules=rules: maxn_values(rules, child)[p])
                assert next(iter(answer.line), None) == best[0]


@pytest.mark.parametrize(
    "algorithm, cutoff", [("minimax", None), ("maxn", None), ("alphabeta", "equal"), ("alphabeta", "strict")]
)
def test_the_textbook_searches_enter_the_same_nodes(collection, algorithm, cutoff):
    def searches(engine):
        solved = collection.solved("tree with chance", engine=engine, algorithm=algorithm, cutoff=cutoff)
        return [{state: (a.nodes, list(a.line)) for state, a in answers.items()} for _, answers in solved]

    assert searches("prolog") == searches("python")
