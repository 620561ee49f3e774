import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from class_games import Listed, Nim, Pennies, start_of

import pysolve
from pysolve.formats.python_class import define
from pysolve.model.definition import Setup
from pysolve.model.errors import InputError, RuleError
from pysolve.model.rules import Chance, End, Simultaneous, Turn


def checked(node, **members):
    return start_of(Listed({"start": node}, **members)).node()


def test_moves_of_any_type_become_terms():
    moves = [(("mark", 2, 2), 1), ("Take 1", 2), (7, 3), (7, 3), (7, 4)]
    assert checked(Turn("b", iter(moves))) == Turn(
        1, [("mark(2,2)", 1), ("'Take 1'", 2), ("7", 3), ("nth(2,7)", 4)]
    )


def test_floats_become_fractions():
    assert checked(End({"b": 0.1, "a": -2})) == End((-2, Fraction(1, 10)))
    third = Fraction(1, 3)
    assert checked(Chance([("x", 1 / 3, 0), ("x", 1 / 3, 0), ("y", 1 / 3, 1)])).outcomes == [
        ("x", 2 * third, 0),
        ("y", third, 1),
    ]
    assert checked(Chance({"x": (1, 0)})).outcomes == [("x", 1, 0)]


def test_simultaneous_moves():
    moves = [place.move for place in start_of(Pennies).children()]
    assert moves == ["[heads,heads]", "[heads,tails]", "[tails,heads]", "[tails,tails]"]


def test_traits_follow_the_methods():
    rules = start_of(Listed({0: Chance([("x", 1, 0)])}, estimate=lambda state, player: 0.5 - player)).rules
    assert (rules.traits.estimate, rules.traits.symmetry, rules.estimate(0, 1)) == (
        True,
        False,
        Fraction(-1, 2),
    )
    rules.node(0)
    assert rules.traits.chance


def test_another_start():
    assert define(Nim(3), Setup(state=(1, (2, 2)))).rules.initial == (1, (2, 2))


@pytest.mark.parametrize(
    "node, members, words",
    [
        (None, {}, "expected End, Turn"),
        (End(1), {}, "payoffs as a list"),
        (End((1,)), {}, "each of a, b"),
        (End((1, float("nan"))), {}, "not a finite number"),
        (End((5, -5)), {"numeric": False}, "not a win, a loss or a draw"),
        (Turn("c", {"x": 1}), {}, "no player 'c'"),
        (Turn(2, {"x": 1}), {}, "no player 2"),
        (Turn(0, []), {}, "no moves"),
        (Turn(0, [1, 2]), {}, "expected (move, state)"),
        (Turn(0, {"x": [1]}), {}, "not hashable"),
        (Turn(0, {"x": 1}, "set"), {}, "hidden = True"),
        (Chance([("x", 0.5, 1), ("y", 1 / 3, 2)]), {}, "5/6"),
        (Chance([("x", -1, 1), ("y", 2, 2)]), {}, "negative"),
        (Simultaneous([[1], [2]], {(1, 2): 0}), {}, "simultaneous = True"),
        (Simultaneous([[1], [2]], {}), {"simultaneous": True}, "no state for (1, 2)"),
    ],
)
def test_a_bad_node_is_named(node, members, words):
    with pytest.raises(RuleError) as fault:
        checked(node, **members)
    assert words in str(fault.value)


def test_an_exception_points_at_the_users_line():
    class Careless:
        players = ("a",)

        def initial(self):
            return 0

        def node(self, state):
            return Turn(0, ((move, 1 // state) for move in "xy"))

    with pytest.raises(RuleError, match="ZeroDivisionError") as fault:
        start_of(Careless).node()
    assert fault.value.location.file == __file__
    assert "1 // state" in fault.value.location.text


def test_what_is_not_a_game_is_refused():
    with pytest.raises(InputError, match="has no players"):
        start_of(object())
    with pytest.raises(RuleError, match="different names"):
        start_of(Listed({0: End((0, 0))}, players=("a", "a")))


@pytest.mark.parametrize(
    "limit, words", [({"timeout": 0.3}, "time limit"), ({"memory": "5M"}, "memory limit")]
)
def test_a_method_that_never_returns_ends_at_the_limit_in_any_thread(limit, words):
    def node(state):
        hoard, give_up = [], time.monotonic() + 20
        while state and time.monotonic() < give_up:
            try:
                hoard.append(b"x" * 100_000)
                time.sleep(0.005)
            except Exception:
                continue
        return End((0, 0)) if state else Turn(0, {"go": 1})

    game = Listed({0: None})
    game.node = node
    started = time.monotonic()
    with ThreadPoolExecutor() as pool:
        result = pool.submit(pysolve.load(game).solve, **limit).result()
    assert result.status == "unknown" and words in result.reason
    assert time.monotonic() - started < 20
