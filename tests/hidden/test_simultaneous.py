"""Simultaneous moves, position by position."""

import math
import random
from fractions import Fraction
from itertools import product

import pytest
from command_line import ask, refusal
from hidden_games import RandomStages, matrix_value

import pysolve
from pysolve import End, Simultaneous
from pysolve.hidden import loops, optimum, simultaneous
from pysolve.hidden.matrix_games import solve_matrix


class Repeated:
    """A table whose entries are payoffs to the first player, or None to play the next round."""

    players = ("rows", "columns")
    simultaneous = True
    initial = ("round", 0)

    def __init__(self, table, rounds=None):
        self.table, self.rounds = table, rounds

    def node(self, state):
        kind, number = state
        if kind == "paid" or number == self.rounds:
            return End((number, -number) if kind == "paid" else (0, 0))
        again = ("round", number + (self.rounds is not None))
        choices = [range(len(self.table)), range(len(self.table[0]))]
        cells = {(r, c): self.table[r][c] for r, c in product(*choices)}
        return Simultaneous(choices, {key: again if x is None else ("paid", x) for key, x in cells.items()})


def safest(table):
    return max(map(min, table))


def test_matching_pennies():
    answer = ask("solve", "pennies")
    assert (answer["values"], answer["outcome"], answer["engine"]) == (
        {"even": "0", "odd": "0"},
        None,
        "python",
    )
    assert answer["strategy"]["odd"][0]["moves"] == {"heads": "1/2", "tails": "1/2"}
    assert ask("solve", "pennies", "--pure")["values"] == {"even": "-1", "odd": "-1"}


@pytest.mark.parametrize(
    "options",
    [["--algorithm", "alphabeta"], ["--depth", 1], ["--engine", "native"]],
)
def test_refusals_name_the_reason(options):
    assert "simultaneous" in refusal("solve", "stag_hunt", *options)


@pytest.mark.parametrize("size, spread", [(2, 1), (4, 2), (7, 100), (35, 100)])
def test_a_matrix_solution_proves_itself(size, spread):
    rng = random.Random(size)
    for _ in range(300 // size**2 + 1):
        table = [[rng.randint(-spread, spread) for _ in range(size + 1)] for _ in range(size)]
        value, rows, columns, error = solve_matrix(table)
        assert error == 0 and sum(rows) == sum(columns) == 1 and min(*rows, *columns) >= 0
        assert min(sum(map(math.prod, zip(rows, c, strict=True))) for c in zip(*table, strict=True)) == value
        assert max(sum(map(math.prod, zip(columns, row, strict=True))) for row in table) == value


@pytest.mark.parametrize("players", [2, 3])
def test_random_games_against_plain_backward_induction(players):
    for seed in range(12):
        rules = RandomStages(seed, players)
        game = pysolve.load(rules)
        for seat, player in enumerate(rules.players):
            assert float(game.solve().values[player]) == pytest.approx(rules.iterated(seat, 9, matrix_value))
            assert game.solve(pure=True).values[player] == rules.iterated(seat, 9, safest)


def test_random_games_with_cycles_against_long_finite_ones():
    solved = 0
    for seed in range(12):
        rules = RandomStages(seed, cycles=True, size=3)
        game = pysolve.load(rules)
        assert float(game.solve(pure=True).value) == pytest.approx(rules.iterated(0, 999, safest), abs=1e-6)
        try:
            value = game.solve().value
        except pysolve.NotApplicable:
            continue
        solved += 1
        assert float(value) == pytest.approx(rules.iterated(0, 150, matrix_value), abs=1e-4), seed
    assert solved >= 9


def test_a_tie_that_is_played_again():
    game = pysolve.load(Repeated([[None, -1, 1], [1, None, -1], [-1, 1, None]]))
    assert (game.solve().status, game.solve().value) == ("exact", 0)
    assert set(game.strategy().probabilities(game, "rows").values()) == {Fraction(1, 3)}


def test_an_irrational_value_is_approximate():
    result = pysolve.load(Repeated([[None, 0, 3], [0, 2, 1], [3, 1, None]])).solve()
    table = [[result.value, 0, 3], [0, 2, 1], [3, 1, result.value]]
    assert result.status == "approximate" and result.error <= 1e-10
    assert matrix_value(table) == pytest.approx(result.value, abs=1e-9)


def test_an_irrational_value_with_large_payoffs_has_a_true_error():
    rules = """
    initial(s).  choice(s, _, a).  choice(s, _, b).
    joint(s, [A, B], R) :- ( A \\== B -> R = paid(0) ; A == a -> R = paid(1000000000) ; R = toss ).
    chance(toss, h, 1/2, s).  chance(toss, t, 1/2, paid(1000000000)).
    ending(paid(X), payoffs([X, -X])).
    """
    with pysolve.loads(rules, "prolog") as game:
        result = game.solve()
    # The value is a billion times the root of 2, less 1.
    low, high = ((Fraction(result.value) + sign * Fraction(result.error)) / 10**9 + 1 for sign in (-1, 1))
    assert result.status == "approximate" and low**2 < 2 < high**2 and result.error < 1e-6


def test_a_large_table_that_defeats_floats_is_still_exact(monkeypatch):
    monkeypatch.setattr(optimum, "MAX_EXACT_SEQUENCES", 0)
    diagonal = [10 ** (row % 14) for row in range(35)]
    solved = solve_matrix([[entry * (i == j) for j in range(35)] for i, entry in enumerate(diagonal)])
    assert (solved.value, solved.error) == (1 / sum(Fraction(1, entry) for entry in diagonal), 0)


def test_waiting_for_ever_does_not_get_the_value():
    game = pysolve.load(Repeated([[None, None], [1, 1]]))
    assert (game.solve().value, game.strategy().move(game, "rows")) == (1, "1")


def test_a_value_that_no_strategy_attains_is_refused(monkeypatch):
    monkeypatch.setattr(loops, "MAX_ROUNDS", 100)
    with pytest.raises(pysolve.NotApplicable, match=r"inside a cycle.*between 0\.9"):
        pysolve.load(Repeated([[None, 1], [1, 0]])).solve()


def test_a_long_play_needs_no_recursion():
    # With n rounds left the value is v(n) = 1 / (2 - v(n - 1)) = n / (n + 1).
    assert pysolve.load(Repeated([[None, 1], [1, 0]], 3000)).solve().value == Fraction(3000, 3001)


def test_fractions_that_grow_too_long_are_rounded_within_the_error(monkeypatch):
    table = [[None, 0, 3], [0, 2, 1], [3, 1, None]]
    exact = pysolve.load(Repeated(table, 8)).solve()
    monkeypatch.setattr(simultaneous, "MAX_BITS", 40)
    rounded = pysolve.load(Repeated(table, 8)).solve()
    assert (exact.status, rounded.status) == ("exact", "approximate")
    assert abs(Fraction(rounded.value) - exact.value) <= rounded.error <= 1e-10


def test_the_ordinary_solver_answers_until_it_meets_a_simultaneous_move():
    rules = """
    initial(start).
    move(start, gamble, both).  move(start, wait, safe).  move(safe, finish, won).
    choice(both, _, M) :- member(M, [h, t]).
    joint(both, [A, B], R) :- ( A == B -> R = won ; R = lost ).
    ending(won, win(first)).  ending(lost, win(second)).
    """
    with pysolve.loads(rules, "prolog") as game:
        safe = game.after("wait").solve()
        assert (safe.engine, safe.outcome) == ("prolog", "loss")
        assert game.after("wait").solve(algorithm="alphabeta").outcome == "loss"
        with pytest.raises(pysolve.NotApplicable, match="simultaneous"):
            game.solve(algorithm="alphabeta")
        result = game.solve(all_moves=True)
        assert (result.engine, result.best_move, result.moves) == ("python", "wait", {"gamble": 0, "wait": 1})
        strategy = game.strategy()
        assert strategy.probabilities(game) == {"gamble": 0, "wait": 1}
        with pytest.raises(pysolve.NotApplicable, match="at once"):
            strategy.move(game.after("gamble"))
        with pytest.raises(pysolve.NotApplicable, match="first is to move"):
            strategy.move(game, "second")
        with pytest.raises(pysolve.InputError, match="did you mean second"):
            strategy.move(game, "secnd")
