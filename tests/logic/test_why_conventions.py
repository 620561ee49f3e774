"""`why` on a pile of chips in each textbook's convention, and what a proof says that it assumed."""

import pytest
from command_line import ask

import pysolve

SIDES = "other(max, min). other(min, max). max_to_move(max-_). initial(max-1).\n"
PORTO = "initial_state(4-x). move(N-P, K, M-Q) :- M is N - K, other(P, Q).\n"
PORTO += "other(x, o). other(o, x). game_over(0-P, W) :- other(P, W).\n"
# Each has its test on line 2, where one chip is left and two are asked for.
GAMES = {
    "bratko": (
        "moves(P-N, L) :- N > 0, other(P, Q),\n"
        "findall(Q-M, (member(K, [2, 1]), M is N - K, K =< N), L).\n"
        f"{SIDES}staticval(max-0, -1). staticval(min-0, 1).",
        None,
        "min-(-1)",
    ),
    "utility": (
        "move(P-N, Q-M) :- other(P, Q), member(K, [2, 1]), M is N - K,\nK =< N.\n"
        f"{SIDES}utility(max-0, -1). utility(min-0, 1).",
        None,
        "min-(-1)",
    ),
    "sterling_shapiro": (
        "move(N, K) :- member(K, [1, 2]),\nK =< N.\nmove(K, N, M) :- M is N - K. initialize(nim, 1, a).\n"
        "game_over(0, P, W) :- next_player(P, W). next_player(a, b). next_player(b, a).",
        None,
        "2",
    ),
    "porto by findall": (
        f"\nvalid_moves(N-_, L) :- findall(K, (between(1, 2, K), K =< N), L).\n{PORTO}",
        "1-x",
        "2",
    ),
    "porto by recursion": (
        "takes([K|Ks], N, L) :- K > N, takes(Ks, N, L).\n"
        "takes([K|Ks], N, [K|L]) :- K =< N, takes(Ks, N, L).\n"
        f"takes([], _, []).\nvalid_moves(N-_, L) :- takes([1, 2, 3], N, L).\n{PORTO}",
        "1-x",
        "2",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_an_illegal_move_names_the_line_that_stops_it(name):
    rules, state, move = GAMES[name]
    with pysolve.loads(rules, "prolog", state=state) as game:
        assert "is not legal: line 2: `2=<1` fails." in str(game.why(move))
        assert game.why().root.goal.startswith("wins(")


@pytest.mark.slow
@pytest.mark.parametrize("command", ["explain", "prove", "why"])
@pytest.mark.parametrize("stuck", ["", "stuck(loses)."])
def test_a_proof_says_when_its_ending_is_a_default(command, stuck, tmp_path):
    rules = tmp_path / "one.pl"
    rules.write_text(f"initial(1). move(1, 0). {stuck}", encoding="utf-8")
    answer = ask(command, rules, *(["-o", tmp_path / "one.proof"] if command == "prove" else []))
    assert any("whoever cannot move loses" in note for note in answer["notes"]) == (not stuck)


def test_a_drawn_proof_says_so_too():
    with pysolve.loads("initial(1). move(1, 0).", "prolog") as game:
        derivation = game.why()
    assert all("whoever" in derivation.draw(format) for format in ("tex", "svg", "html"))


def test_a_state_may_hold_an_atom_that_is_hard_to_quote():
    with pysolve.loads("initial('a·'). move('a·', go, '·b'). move('·b', go, 'a℘').", "prolog") as game:
        assert game.solve(engine="python").outcome == "loss"
