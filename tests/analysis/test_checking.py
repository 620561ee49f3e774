"""Each test plants one fault, and expects `check` to name it with a shortest play."""

from dataclasses import replace
from itertools import count

import pytest
from class_games import Listed, Nim, Pennies, Pig, SymmetricTicTacToe, TicTacToe, lost_by, start_of
from random_games import random_game

from pysolve.analysis.checking import check
from pysolve.model.limits import limited
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Turn
from pysolve.reference.exact import ExactSolver

DRAW = End((0, 0))


def checked(game, twin=None, tamper=lambda place, answer: answer, **options):
    start = game if isinstance(game, Place) else start_of(game)

    class Suspect(ExactSolver):
        def solve_each(self, places):
            return list(map(tamper, places, super().solve_each(places)))

    with limited():
        return check(
            start, {"suspect": lambda: Suspect(start.rules)}, twin and start_of(twin).rules, **options
        )


def first_problem(game, **options):
    problem = checked(game, **options).problems[0]
    return problem.kind, list(problem.moves)


def test_a_sound_game():
    found = checked(SymmetricTicTacToe)
    assert (found.problems, found.warnings, found.complete) == ([], [], True)
    assert found.positions == found.solved == 5478
    assert found.facts == {"zero_sum": True} | dict.fromkeys(
        ["cycles", "chance", "hidden", "simultaneous"], False
    )


def test_sound_random_games_raise_no_alarm():
    for seed in range(60):
        assert checked(Place.start(random_game(seed, cycles=True, chance=True))).problems == [], seed


def test_facts():
    assert checked(Pig(4)).facts.items() >= {"cycles": True, "chance": True}.items()
    assert checked("[(1, 1), 0]").facts["zero_sum"] is False
    found = checked(Pennies)
    assert (found.facts["simultaneous"], found.solved, found.problems) == (True, 0, [])


def test_a_solver_with_one_wrong_value():
    def tamper(place, answer):
        return replace(answer, values=[-1, 1]) if place.state == (0, (0, 1)) else answer

    found = checked(Nim(2, 2), tamper=tamper)
    (wrong,) = [problem for problem in found.problems if problem.kind == "value"]
    assert wrong.message == "the value for first is -1 by suspect, but 1 by the Python reference"
    assert len(wrong.moves) == 2
    assert "best moves" in [problem.kind for problem in found.problems]


def test_a_solver_with_right_values_and_a_wrong_move():
    assert first_problem("[1, 2]", tamper=lambda _, answer: replace(answer, line=["1"])) == ("best move", [])


def test_a_solver_that_keeps_a_win_but_never_takes_it():
    game = Listed({0: Turn(0, {"stay": 0, "win": 1}), 1: lost_by(1)})
    assert first_problem(game, tamper=lambda _, answer: replace(answer, line=["stay"])) == ("progress", [])


def test_a_large_game_is_sampled_the_same_way_each_time():
    found = checked(TicTacToe, limit=300, seed=1)
    assert (found.complete, found.problems, found.facts["cycles"]) == (False, [], None)
    assert found.random_plays > 0 and 0 < found.solved < 1000
    assert found == checked(TicTacToe, limit=300, seed=1) != checked(TicTacToe, limit=300, seed=2)


def test_a_sample_can_catch_a_faulty_solver():
    def blind_to_draws(_, answer):
        return replace(answer, values=[1, -1]) if answer.line and answer.values[0] == 0 else answer

    assert "value" in [
        problem.kind for problem in checked(TicTacToe, limit=300, tamper=blind_to_draws).problems
    ]


@pytest.mark.parametrize(
    "twin, kind, moves",
    [
        ("[~1 [1, 2], ~0 [3, 5]]", "payoffs", ["2", "2"]),
        ("[~1 [1, 2], max ~0 [3, 4]]", "turn", ["2"]),
        ("[~1 [1], ~0 [3, 4]]", "moves", ["1"]),
        ("[~1 [1, 2], 3]", "ending", ["2"]),
        ("[~1 [1, 2], ~7 [3, 4]]", "estimate", ["2"]),
        ("[~1 [1, 2], [3, 4]]", "estimate", ["2"]),
    ],
)
def test_two_forms_that_differ(twin, kind, moves):
    assert first_problem("[~1 [1, 2], ~0 [3, 4]]", twin=twin) == (kind, moves)


def test_two_forms_that_differ_in_order_view_or_symmetry():
    def game(order="lr", **members):
        return Listed({"s": Turn(0, {move: move for move in order}), "l": DRAW, "r": DRAW}, **members)

    assert first_problem(game(), twin=game("rl")) == ("order", [])
    blind, seeing = game(view=lambda state, _: state == "s"), game(view=lambda state, _: state)
    assert first_problem(blind, twin=seeing) == ("view", ["r"])
    assert first_problem(game(canonical=str), twin=game(canonical=lambda s: s == "s")) == ("symmetry", ["r"])
    assert checked(game(canonical=str), twin=game(canonical=str.upper)).problems == []


def test_each_sort_of_fault_in_the_rules_is_listed_once():
    nodes = {
        0: Turn(0, {"long": 1, "short": 2, "odd": 3}),
        1: Turn(1, {"on": 2, "off": 4}),
        2: Turn(0, []),
        3: Chance([("x", 0.5, 0)]),
        4: Turn(1, []),
    }
    problems = checked(Listed(nodes)).problems
    assert [problem.moves for problem in problems] == [("short",), ("odd",)]
    assert "no moves" in problems[0].message and "1/2" in problems[1].message


def test_rules_that_answer_differently_each_time():
    game = Listed({0: None})
    calls = count()
    game.node = lambda state: End((next(calls), 0)) if state else Turn(0, {"go": 1})
    assert first_problem(game) == ("unstable", ["go"])


def test_a_false_symmetry():
    class Shifted(TicTacToe):
        def canonical(self, board):
            return min(board, board[3:] + board[:3], board[6:] + board[:6])

    # The first position that is over while its supposed image is not has three marks of x in a diagonal.
    kind, moves = first_problem(Shifted)
    assert (kind, len(moves)) == ("symmetry", 5)


def test_a_sample_follows_mirror_images_to_a_false_symmetry():
    class Lopsided:
        """A word of l and r, claimed to be as good as its mirror image, but paid by its last letter."""

        players = ("a",)
        initial = ""

        def node(self, word):
            return End([int(word[-1] == "l")]) if len(word) == 40 else Turn(0, {c: word + c for c in "lr"})

        def canonical(self, word):
            return min(word, word.translate(str.maketrans("lr", "rl")))

    kind, moves = first_problem(Lopsided, limit=100)
    assert (kind, len(moves)) == ("symmetry", 40)


def test_a_true_symmetry_that_stops_early_is_no_fault():
    game = Nim(2, 2)
    game.canonical = lambda state: (state[0], tuple(sorted(state[1]))) if sum(state[1]) > 2 else state
    found = checked(game)
    assert (found.problems, found.warnings) == ([], [])


def test_parts():
    game = Nim(1, 2, 3)
    game.parts = lambda state: [(0, (heap,)) for heap in state[1]]
    assert checked(game).problems == []
    game.parts = lambda state: [(0, (heap,)) for heap in set(state[1])]
    assert first_problem(game) == ("parts", ["take(1,1)"])


def test_parts_of_a_game_with_an_extra_turn():
    game = Listed({0: Turn(0, {"x": 1}), 1: Turn(0, {"y": 2}), 2: lost_by(1)}, parts=lambda state: [state])
    assert first_problem(game) == ("parts", [])


def hidden_deal(dealer, **members):
    nodes = {
        "deal": Turn(dealer, {"high": "high", "low": "low"}),
        "high": Turn("a", {"bet": "end", "fold": "end"}, members.get("hidden")),
        "low": Turn("a", {"fold": "end"}, members.get("hidden")),
        "end": DRAW,
    }
    return Listed(nodes, **members)


@pytest.mark.parametrize("members", [{"view": lambda state, player: "nothing"}, {"hidden": True}])
def test_positions_that_look_alike_but_offer_different_moves(members):
    assert first_problem(hidden_deal("b", **members)) == ("information", ["low"])


def test_a_player_remembers_their_own_moves():
    assert checked(hidden_deal("a", view=lambda state, player: "nothing")).problems == []


def test_rules_that_answer_differently_far_from_the_start():
    game, calls = Listed({0: None}), count()
    game.node = lambda state: End((next(calls), 0)) if state == 3000 else Turn(0, {"go": state + 1})
    assert first_problem(game) == ("unstable", ["go"] * 3000)


def test_an_estimate_that_answers_differently_each_time():
    calls = count()
    game = Listed({0: Turn(0, {"go": 1}), 1: DRAW}, estimate=lambda state, player: next(calls))
    assert first_problem(game) == ("unstable", [])


@pytest.mark.parametrize("right, kinds", [(30, []), (31, ["symmetry"])])
def test_a_symmetry_is_settled_however_late_the_games_differ(right, kinds):
    nodes = {(side, n): Turn(0, {"on": (side, n - 1)}) if n else DRAW for side in "lr" for n in range(32)}
    game = Listed(
        {"start": Turn(0, {"l": ("l", 30), "r": ("r", right)})} | nodes,
        canonical=lambda state: ("l", 30) if state == ("r", right) else state,
    )
    found = checked(game, limit=100)
    assert ([problem.kind for problem in found.problems], found.warnings) == (kinds, [])


def test_false_parts_in_the_opening_of_a_sampled_game():
    class Heaps:
        players = ("a", "b")
        initial = (0, (12, 13, 14, 15, 16))
        linked = False

        def node(self, state):
            player, heaps = state
            moves = {i: (*heaps[:i], heap - 1, *heaps[i + 1 :]) for i, heap in enumerate(heaps) if heap}
            if self.linked and len(heaps) > 1 and heaps[0] == 12:
                moves["both"] = (11, heaps[1] - 1, *heaps[2:])
            return Turn(player, {m: (1 - player, h) for m, h in moves.items()}) if moves else lost_by(player)

        def parts(self, state):
            return [(0, (heap,)) for heap in state[1]]

    assert checked(Heaps, limit=200).problems == []
    Heaps.linked = True
    assert first_problem(Heaps, limit=200) == ("parts", [])
