"""Views, unseen and simultaneous moves and chance together, against a normal form built without pysolve."""

from fractions import Fraction
from itertools import permutations

import pytest
from command_line import ask, refusal
from scipy.optimize import LinearConstraint, milp
from viewed_games import ViewedGame

import pysolve
from pysolve.hidden import clairvoyance, imperfect_recall


def assert_guarantees(game, oracle):
    for pure in (False, True):
        result = game.solve(pure=pure, engine="python")
        assert result.status == "exact"
        assert list(result.values.values()) == pytest.approx(oracle.guarantees(pure))


@pytest.mark.parametrize(
    "seed, players, simultaneous, sights",
    [(1386, 2, 0, 2), (1108, 3, 0, 2), (1067, 2, 1, 0), (1027, 2, 1, 3), (1259, 3, 1, 0), (1023, 3, 1, 2)],
)
def test_every_form_of_a_game_has_the_same_guarantees(seed, players, simultaneous, sights, tmp_path):
    oracle = ViewedGame(seed, players, simultaneous=simultaneous, sights=sights, size=4 + seed % 4)
    assert oracle.guarantees(pure=False) != pytest.approx(oracle.guarantees(pure=True))
    with pysolve.loads(oracle.prolog(), "prolog") as game:
        assert_guarantees(game, oracle)
        for path in (tmp_path / "game.efg", tmp_path / "game.nfg"):
            game.export(path)
            assert_guarantees(pysolve.load(path), oracle)
    if not simultaneous:
        assert_guarantees(pysolve.loads(oracle.language()), oracle)


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_random_games_in_the_rule_language(players):
    for seed in range(6):
        oracle = ViewedGame(seed, players, simultaneous=False, size=5)
        assert_guarantees(pysolve.loads(oracle.language()), oracle)


def plays_against(strategy, seat, position, cards, chance, history=(), others=()):
    """Each play as the other players' choices, with what it adds to the seat's expected payoff."""
    if position.payoffs:
        yield others, chance * list(position.payoffs.values())[seat]
        return
    mover = position.players.index(position.to_move)
    for index, move in enumerate(position.moves()):
        share = strategy.probabilities(position)[move] if mover == seat else 1
        made = others if mover == seat else (*others, ((cards[mover], history), index))
        if share:
            later = position.after(move)
            yield from plays_against(strategy, seat, later, cards, chance * share, (*history, move), made)


def least_payoff(plays):
    """An integer program: a variable for each two-way choice, and one for each play that they allow."""
    known = list({at: None for made, _ in plays for at, _ in made})
    width, rows = len(known) + len(plays), []
    for play, (made, _) in enumerate(plays, len(known)):
        terms = [(known.index(at), 1 - 2 * move, move - 1) for at, move in made]
        # The play happens only if each of its moves is made, and must if all of them are.
        rows += [({play: 1, choice: sign}, -shift) for choice, sign, shift in terms]
        every = {play: -1} | {choice: -sign for choice, sign, _ in terms}
        rows.append((every, len(made) - 1 + sum(shift for _, _, shift in terms)))
    matrix = [[row.get(column, 0) for column in range(width)] for row, _ in rows]
    limits = LinearConstraint(matrix, ub=[most for _, most in rows])
    costs = [0] * len(known) + [float(payoff) for _, payoff in plays]
    return milp(costs, constraints=limits, integrality=1, bounds=(0, 1), options={"mip_rel_gap": 0}).fun


def test_in_kuhn_poker_for_three_each_strategy_gets_its_value_from_the_best_joint_reply():
    game = pysolve.load("kuhn_poker_three")
    result, strategy = game.solve(), game.strategy()
    assert result.status == "exact"
    for seat, value in enumerate(result.values.values()):
        plays = [
            play
            for cards in permutations(["jack", "queen", "king", "ace"], 3)
            for play in plays_against(
                strategy, seat, game.after(f"deal({','.join(cards)})"), cards, Fraction(1, 24)
            )
        ]
        assert least_payoff(plays) == pytest.approx(float(value))


def test_a_best_reply_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(imperfect_recall, "MAX_REPLY_STEPS", 10)
    assert "best reply of bob and cy is past the limit of 10 steps" in refusal("solve", "kuhn_poker_three")


def test_clairvoyance_answers_when_the_true_values_take_too_long(monkeypatch):
    monkeypatch.setattr(clairvoyance, "MAX_COMPARING_SECONDS", 1e-9)
    answer = ask("solve", "roads", "--algorithm", "clairvoyant", "--engine", "python")
    assert answer["values"] == {"walker": "2"} and "true_values" not in answer


def test_clairvoyance_solves_simultaneous_moves_face_up():
    # Both pick a side at once. First is paid if they differ, and most for the side of the coin.
    rules = """
    initial(start).
    chance(start, Side, 1/2, coin(Side)) :- member(Side, [h, t]).
    choice(coin(_), _, Side) :- member(Side, [h, t]).
    joint(coin(Side), [A, B], paid(X)) :- ( A == B -> X = 0 ; A == Side -> X = 3 ; X = 1 ).
    ending(paid(X), payoffs([X, -X])).
    view(_, _, nothing).
    """
    with pysolve.loads(rules, "prolog") as game:
        result = game.solve(algorithm="clairvoyant")
    # The table is [[0, 3], [1, 0]] face up, and [[0, 2], [2, 0]] face down.
    assert (result.status, result.value) == ("estimate", Fraction(3, 4))
    assert result.details["true_values"]["first"] == 1
