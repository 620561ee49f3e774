"""Habits of real course files, each in a game whose value can be worked out by hand."""

import pytest
from command_line import ask, refusal, run
from rule_files import saved

import pysolve

# Seven sticks, taken one or two at a time. The first player takes one, and wins.
BESIDE = """other(red, blue). other(blue, red).
initial_state(pile(7, [])).
valid_moves(pile(N, _), Player, Moves) :- findall(Player-K, ( between(1, 2, K), K =< N ), Moves).
game_over(pile(0, [Last|_]), Last).
"""
BY_MOVE = "move(pile(N, Takers), P-K, pile(M, [P|Takers])) :- M is N - K.\n"
TORONTO = """initialize(3, 1). other(1, 2). other(2, 1). terminal(0). winner(0, 2).
moves(1, 3, []) :- !.
moves(_, N, [N]).
nextState(P, n, N, N, Q) :- !, other(P, Q).
nextState(P, N, N, M, Q) :- M is N - 1, other(P, Q).
"""
MAX_MIN = """max_to_move(_-max). other(max, min). other(min, max). initial(7-max).
moves(N-P, Nexts) :- bagof(M-Q, K^( member(K, [1, 2]), M is N - K, M >= 0, other(P, Q) ), Nexts).
"""
ONE_STEP = (
    "role(a). init(taken(1)). next(done). terminal :- true(done). goal(a, 100). cell(1). cell(2). cell(3).\n"
)


def test_the_convention_is_a_note_and_no_warning(tmp_path):
    rules = saved(tmp_path, MAX_MIN + "staticval(0-min, 1). staticval(0-max, -1).")
    assert run("solve", rules).err == f"note: {rules}: read in Bratko's convention\n"


@pytest.mark.parametrize(
    "move", [BY_MOVE, "move(pile(N, Takers), P, _-K, pile(M, [P|Takers])) :- atom(P), M is N - K."]
)
def test_a_porto_file_may_keep_the_player_beside_the_state(move, tmp_path):

    rules = saved(tmp_path, BESIDE + move)
    assert "say who starts with --turn" in refusal("solve", rules)
    for engine, player in (("prolog", "red"), ("python", "blue")):
        answer = ask("solve", rules, "--turn", player, "--engine", engine)
        assert (answer["values"][player], answer["best_move"]) == ("1", f"{player}-1")
    assert ask("solve", rules, "--turn", "red", "--state", "pile(6, [])")["outcome"] == "loss"


def test_two_pairs_that_could_be_the_players_are_refused(tmp_path):
    rules = saved(tmp_path, BESIDE + BY_MOVE + "mirror(left, right). mirror(right, left).")
    assert "blue and red, or left and right" in refusal("solve", rules, "--turn", "red")


def test_a_turn_hidden_deep_in_a_porto_state_is_not_taken_for_alternation(tmp_path):
    rules = """other(a, b). other(b, a). initial_state(s(7, [], [[[a]]])). game_over(s(0, [P|_], _), P).
    valid_moves(s(N, _, _), _, Moves) :- findall(K, ( between(1, 2, K), K =< N ), Moves).
    move(s(N, Takers, [[[P]]]), K, s(M, [P|Takers], [[[Q]]])) :-
        M is N - K, ( M = 3 -> Q = P ; other(P, Q) )."""
    assert "no part of the s" in refusal("solve", saved(tmp_path, rules), "--turn", "a")


def test_a_line_of_empty_cells_does_not_hide_a_win(tmp_path):
    rules = """other(x, o). other(o, x). initial_state(g([0, 0, 0, 0], x)).
    valid_moves(g(Cells, _), Moves) :- findall(I, nth1(I, Cells, 0), Moves).
    move(g(Cells, P), I, g(Next, Q)) :- nth1(I, Cells, 0, Rest), nth1(I, Next, P, Rest), other(P, Q).
    game_over(g(Cells, _), Winner) :- member(Winner, Cells)."""
    assert "the winner 0 and then x" in refusal("count", saved(tmp_path, rules))


def test_a_porto_start_may_store_its_configuration(tmp_path):
    rules = """:- dynamic most/1. other(a, b). other(b, a). game_over(0-P, Q) :- other(P, Q).
    initial_state(Most, 7-a) :- retractall(most(_)), assertz(most(Most)).
    valid_moves(N-_, Moves) :- most(Most), findall(K, ( between(1, Most, K), K =< N ), Moves).
    move(N-P, K, M-Q) :- M is N - K, other(P, Q).
    play :- read(Most), initial_state(Most, _).
    :- play."""
    assert ask("solve", saved(tmp_path, rules), "--state", "initial_state(3)")["best_move"] == "3"


def test_a_toronto_player_with_no_move_passes_if_the_file_allows_it(tmp_path):
    assert "lists no move" in refusal("solve", saved(tmp_path, TORONTO))
    passing = saved(tmp_path, TORONTO + "validmove(P, N, n) :- moves(P, N, []).")
    assert ask("solve", passing)["line"] == ["n", "3", "2", "1"]


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        (TORONTO.replace("initialize(3", "initialize(2") + "tie(1).", "tie/1 ends the game in 1"),
        (
            """player(a). player(b). initial_state(0, a). legal_move(N, _, up, M) :- M is N + 1.
            game_over(2, Player, Winner) :- Winner \\= Player, Winner \\= neither.
            game_over(3, _, neither).""",
            "bind the winner first",
        ),
        # Each of these values is the mover's, or that of whoever moved last.
        (MAX_MIN + "staticval(0-max, -1). staticval(0-min, -2).", "for the player to move"),
        (
            """max_to_move(_-max). initial(a-max). moves(a-max, [won-min, b-min]).
            moves(b-min, [won-max, tie-max]). staticval(won-_, 1). staticval(tie-_, 0).""",
            "for the player to move",
        ),
    ],
    ids=["tie", "tested winner", "losses", "wins and draws"],
)
def test_an_ending_that_would_be_misread_is_refused(rules, named, tmp_path):
    assert named in refusal("solve", saved(tmp_path, rules))


def test_a_predicate_that_only_announces_the_winner_is_no_ending(tmp_path):
    rules = MAX_MIN + "staticval(0-min, 1). staticval(0-max, -1). winner(P) :- write(P), write(' won'), nl."
    assert ask("solve", saved(tmp_path, rules))["outcome"] == "win"


def test_a_neighbour_may_not_replace_the_start(tmp_path):
    saved(tmp_path, "initialize(1, 1).", "shell.pl")
    rules = saved(tmp_path, TORONTO.replace("initialize(3", "initialize(2") + ":- [shell].")
    assert "replaces the rules file's own initialize/2" in refusal("solve", rules)


@pytest.mark.parametrize(
    ("rules", "moves"),
    [
        ("legal(a, X) :- \\+ true(taken(X)), cell(X).", [2, 3]),
        ("distinct(X, Y) :- X \\= Y. legal(a, X) :- distinct(X, 2), cell(X).", [1, 3]),
        ("legal(a, X) :- ( X \\== 1, X \\= 2 ; true(taken(X)) ), cell(X).", [1, 3]),
        ("legal(a, X) :- cell(X), \\+ ( \\+ distinct(Y, X), true(taken(Y)) ).", [2, 3]),
        ("legal(a, X) :- to(1, X). to(X, Z) :- to(X, Y), to(Y, Z). to(1, 2). to(2, 3). to(3, 2).", [2, 3]),
        ("legal(a, X) :- or(free(X), true(taken(X))). free(X) :- X \\= 2, cell(X).", [1, 3]),
        ("legal(a, X) :- cell(X), p(X). p(f(2)). p(X) :- p(f(X)), cell(X).", [2]),
        # These are plain Prolog, and mean what they mean there.
        ("legal(a, X) :- cell(X), odd(X). odd(1). odd(N) :- N \\= 0, N \\= 1, M is N - 2, odd(M).", [1, 3]),
        ("legal(a, X) :- \\+ true(taken(2)), cell(X), !.", [1]),
    ],
    ids=range(9),
)
def test_gdl_in_prolog_follows_gdl_and_not_the_order_of_its_text(rules, moves):
    with pysolve.loads(ONE_STEP + rules, "prolog") as game:
        assert game.moves() == list(map(str, moves))


def test_an_unsafe_test_in_prolog_syntax_is_refused(tmp_path):
    rules = ONE_STEP + "legal(a, X) :- free(X), cell(X).\nfree(X) :- \\+ true(taken(X))."
    message = refusal("solve", saved(tmp_path, rules))
    assert "g.pl:3" in message and "unsafe" in message


def test_a_copy_that_would_lack_its_adapter_or_neighbours_is_not_exported(tmp_path):
    adapted = saved(tmp_path, MAX_MIN + "staticval(0-min, 1). staticval(0-max, -1).")
    assert "the adapter" in refusal("export", adapted, "-o", tmp_path / "copy.pl")
    saved(tmp_path, "move(N, M) :- succ(M, N).", "steps.pl")
    split = saved(tmp_path, ":- use_module(library(ordsets)), [steps].\ninitial(3).")
    assert "the file steps.pl" in refusal("export", split, "-o", tmp_path / "copy.pl")
