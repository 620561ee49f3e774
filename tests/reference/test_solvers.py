"""The Python solvers on games whose answers are published or can be worked out by hand."""

from fractions import Fraction

import pytest
from class_games import Listed, Nim, Pennies, Pig, TicTacToe, lost_by, start_of
from random_games import BruteForce, random_game, reachable

from pysolve.model.errors import LimitReached, NotApplicable, RuleError
from pysolve.model.limits import limited
from pysolve.model.options import Options
from pysolve.model.rules import Chance, End, Turn
from pysolve.reference import retrograde
from pysolve.reference.exact import ExactSolver
from pysolve.reference.textbook_solver import TextbookSolver

EXACT = ["auto", "retrograde"]
TEXTBOOK = ["minimax", "alphabeta", "maxn"]
HALF = Fraction(1, 2)


def solver(place, algorithm, **options):
    if algorithm in EXACT:
        return ExactSolver(place.rules, algorithm)
    return TextbookSolver(place.rules, Options(algorithm=algorithm, **options))


def solve(game, algorithm="auto", **options):
    start = start_of(game)
    with limited():
        return solver(start, algorithm, **options).solve(start)


def test_alphabeta_enters_the_known_number_of_nodes():
    answer = solve(TicTacToe, "alphabeta")
    assert (answer.nodes, answer.values, answer.line[0]) == (18297, [0, 0], "mark(1)")


@pytest.mark.parametrize("cutoff, nodes", [("equal", 6), ("strict", 7)])
def test_the_cutoff_rules_differ_on_a_tie(cutoff, nodes):
    answer = solve("[[3, 5], [3, 9]]", "alphabeta", cutoff=cutoff)
    assert (answer.nodes, answer.line) == (nodes, ["1", "1"])


def test_the_second_player_is_searched_when_payoffs_do_not_cancel():
    for algorithm in [*EXACT, "minimax", "alphabeta"]:
        assert solve("[[(3, 3), (0, 5)], [(5, 0), (1, 1)]]", algorithm).values == [1, 1]


@pytest.mark.parametrize("algorithm", EXACT)
@pytest.mark.parametrize("heaps", [(1, 2, 3), (3, 4, 5), (2, 2), (1, 4, 6)])
def test_nim_follows_bouton(algorithm, heaps):
    nim_sum = heaps[0] ^ heaps[1] ^ sum(heaps[2:])
    assert solve(Nim(*heaps), algorithm).values[0] == (1 if nim_sum else -1)


@pytest.mark.parametrize("algorithm", [*EXACT, "alphabeta"])
def test_a_play_far_past_the_recursion_limit(algorithm):
    class Countdown:
        players = ("a", "b")
        initial = 20_001

        def node(self, left):
            return Turn(1 - left % 2, [("down", left - 1)]) if left else lost_by(1)

    answer = solve(Countdown, algorithm)
    assert (answer.values, len(answer.line)) == ([1, -1], 20_001)


@pytest.mark.parametrize("algorithm", EXACT)
def test_a_loop_beside_a_fair_gamble_is_worth_nothing(algorithm):
    nodes = {
        "home": Turn("a", {"stay": "home", "gamble": "toss"}),
        "toss": Chance([("heads", HALF, "won"), ("tails", HALF, "tails")]),
        "tails": Turn("a", {"concede": "lost"}),
        "won": lost_by(1),
        "lost": lost_by(0),
    }
    answer = solve(Listed(nodes), algorithm)
    assert (answer.values, answer.status) == ([0, 0], "exact")


def test_a_loop_that_is_almost_never_left():
    rare = Fraction(1, 10**15)
    nodes = {
        0: Turn("a", {"settle": 2, "wait": 1}),
        1: Chance([("again", 1 - 3 * rare, 0), ("win", 2 * rare, 3), ("lose", rare, 4)]),
        2: End((0.3, -0.3)),
        3: lost_by(1),
        4: lost_by(0),
    }
    answer = solve(Listed(nodes))
    assert (answer.status, answer.line) == ("approximate", ["wait"])
    assert abs(answer.values[0] - Fraction(1, 3)) <= answer.error <= Fraction(1, 10**12)


def test_pig_to_two():
    # Any face but 1 wins, so the starter wins with p = 5/6 + (1 - p)/6, which is 6/7.
    answer = solve(Pig(2))
    assert abs(answer.values[0] - Fraction(5, 7)) <= answer.error


def test_sweeps_alone_give_true_bounds_and_moves_that_get_them(monkeypatch):
    def refuse(*_):
        raise retrograde.TooDense

    monkeypatch.setattr(retrograde, "values_by_improvement", refuse)
    with limited(timeout=60):
        for seed in range(120):
            rules = random_game(seed, cycles=True, chance=True, size=6)
            truth, places = BruteForce(rules), reachable(rules)
            answers = ExactSolver(rules, "retrograde").solve_each(places)
            found = {place.state: answer for place, answer in zip(places, answers, strict=True)}
            moves = {state: answer.line[0] for state, answer in found.items() if answer.line}
            for player in range(len(rules.players)):
                values = truth.values(player)
                assert all(abs(a.values[player] - values[s]) <= a.error < 1e-12 for s, a in found.items()), (
                    seed
                )
                assert truth.guaranteed_by(player, moves) == values, seed


@pytest.mark.parametrize("algorithm", TEXTBOOK)
def test_textbook_searches_refuse_a_cycle(algorithm):
    with pytest.raises(NotApplicable, match="cycle") as refusal:
        solve(Listed({0: Turn(0, {"go": 1}), 1: Turn(1, {"back": 0})}), algorithm)
    assert refusal.value.moves == ["go", "back"]


@pytest.mark.parametrize("algorithm", EXACT + TEXTBOOK)
def test_simultaneous_moves_are_refused(algorithm):
    with pytest.raises(NotApplicable, match="simultaneous"):
        solve(Pennies, algorithm)


@pytest.mark.parametrize("algorithm", EXACT + TEXTBOOK)
def test_a_fault_names_its_moves_and_leaves_the_solver_usable(algorithm):
    start = start_of(Listed({0: Turn(0, {"left": 1, "right": 2}), 1: End((0, 0)), 2: Turn(1, {"on": 3})}))
    solving = solver(start, algorithm)
    for _ in range(2):
        with pytest.raises(RuleError) as fault:
            solving.solve(start)
        assert fault.value.moves == ["right", "on"]
    assert solving.solve(start.children()[0]).values == [0, 0]


@pytest.mark.parametrize("algorithm", EXACT + TEXTBOOK)
def test_an_endless_game_meets_the_time_limit(algorithm):
    class Upwards:
        players = ("a",)
        initial = 0

        def node(self, number):
            return Turn(0, [("up", number + 1)])

    start = start_of(Upwards)
    with pytest.raises(LimitReached), limited(timeout=0.02):
        solver(start, algorithm).solve(start)
