"""Slips that take moves out of a game without an error are warned of when it is solved."""

import pytest

import pysolve

pytestmark = pytest.mark.slow
BRATKO = """initial(max-5). other(max, min). other(min, max). max_to_move(max-_).
staticval(max-0, -1). staticval(min-0, 1).
moves(P-N, L) :- other(P, Q), bagof(Q-M, BOUND(member(K, [1, 2]), K =< N, M is N - K), L)."""
PORTO = """initial_state(5-x). other(x, o). other(o, x). game_over(0-P, W) :- other(P, W).
move(N-P, t(M), M-Q) :- M < N, other(P, Q).
valid_moves(N-_, L) :- setof(t(M), BOUND(between(1, 2, K), M is N - K, M >= 0), L)."""


def warnings(rules):
    with pysolve.loads(rules, "prolog") as game:
        return " ".join(game.solve().warnings)


@pytest.mark.parametrize("rules", [BRATKO, PORTO], ids=["bratko", "porto"])
def test_a_list_of_moves_that_a_free_variable_splits(rules):
    assert "only the first answer" in warnings(rules.replace("BOUND", ""))
    assert warnings(rules.replace("BOUND", "K^")) == ""


def test_a_clause_of_move_with_an_argument_too_few():
    rules = "move(N, one, M) :- succ(M, N). move(N, M) :- N >= 2, M is N - 2. initial(4)."
    assert "move/2 is never used; did you mean move/3?" in warnings(rules)
    assert warnings(f"move(N, two, M) :- move(N, M). {rules}") == ""
