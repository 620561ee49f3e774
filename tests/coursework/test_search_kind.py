"""Every submission here is written as a student would, apart from the models that the grader uses."""

import pytest
from coursework_tools import changed, marked, sample

import pysolve
from pysolve.coursework.mistakes import MISTAKES

SEARCH = 'kind = "search"\ntrees = 60\n'
MINIMAX = SEARCH + 'algorithm = "minimax"\n'
CHANCE = SEARCH + 'algorithm = "expectiminimax"\n'
WIDER = SEARCH + "depth_limit = true\nextra_turns = true\n"
PROLOG = sample("search/answers/model.pl")
PYTHON = sample("search/answers/model_python.py")

FAIL_HARD = """
alphabeta(S, M, V) :- ab(S, -1000, 1000, M, V).
ab(S, _, _, _, V) :- leaf(S, V), !.
ab(S, A, B, M, V) :- bagof(X-N, move(S, X, N), Ms), to_move(S, P), loop(P, Ms, A, B, _, M, V).
loop(max, [], A, _, M, M, A).
loop(min, [], _, B, M, M, B).
loop(max, [X-N|Ms], A, B, M0, M, V) :- ab(N, A, B, _, W),
    ( W >= B -> M = X, V = B ; W > A -> loop(max, Ms, W, B, X, M, V) ; loop(max, Ms, A, B, M0, M, V) ).
loop(min, [X-N|Ms], A, B, M0, M, V) :- ab(N, A, B, _, W),
    ( W =< A -> M = X, V = A ; W < B -> loop(min, Ms, A, W, X, M, V) ; loop(min, Ms, A, B, M0, M, V) ).
"""
NEGAMAX = """
alphabeta(S, M, V) :- nega(S, -1.0Inf, 1.0Inf, M, V).
nega(S, _, _, none, V) :- leaf(S, W), !, ( to_move(S, max) -> V = W ; V is -W ).
nega(S, A, B, M, V) :- findall(X-N, move(S, X, N), Ms), each(Ms, A, B, none, -1.0Inf, M, V).
each([], _, _, M, V, M, V).
each([X-N|Ms], A, B, M0, V0, M, V) :-
    NA is -B, NB is -A, nega(N, NA, NB, _, R), W is -R,
    ( W > V0 -> M1 = X, V1 = W ; M1 = M0, V1 = V0 ), A1 is max(A, W),
    ( A1 >= B -> M = M1, V = V1 ; each(Ms, A1, B, M1, V1, M, V) ).
"""
# The children that are left are kept in a list, and the best is chosen on the way back.
BOUNDED_BEST = """
alphabeta(S, M, V) :- best(S, -100, 100, M, V).
best(S, A, B, M, V) :- setof(X-N, move(S, X, N), Ms), !, to_move(S, P), among(Ms, P, A, B, M, V).
best(S, _, _, _, V) :- leaf(S, V).
among([X-N|Ms], P, A, B, M, V) :- best(N, A, B, _, W),
    (   ( Ms == [] ; P == max, W > B ; P == min, W < A ) -> M = X, V = W
    ;   ( P == max -> A1 is max(A, W), B1 = B, Test = (>) ; A1 = A, B1 is min(B, W), Test = (<) ),
        among(Ms, P, A1, B1, Y, U),
        Better =.. [Test, W, U], ( Better -> M = X, V = W ; M = Y, V = U ) ).
"""
HIGHER_ORDER = """
:- use_module(library(apply)), use_module(library(lists)).
alphabeta(S, M, V) :- go(S, -inf, inf, M-V).
go(S, _, _, _-V) :- leaf(S, V), !.
go(S, A, B, M-V) :- to_move(S, P), side(P, Better, Worst), findall(X-N, move(S, X, N), Ms),
    foldl([Child, Old, New]>>step(P, Better, Child, Old, New), Ms, s(A, B, none, Worst), s(_, _, M, V)).
side(max, >, -inf).
side(min, <, inf).
step(_, _, _, s(A, B, M, V), s(A, B, M, V)) :- A >= B, !.
step(P, Better, X-N, s(A, B, M, V), s(A1, B1, M1, V1)) :- go(N, A, B, _-W),
    ( call(Better, W, V) -> M1-V1 = X-W ; M1-V1 = M-V ),
    ( P == max -> A1 is max(A, W), B1 = B ; A1 = A, B1 is min(B, W) ).
"""
TWO_FUNCTIONS = """
def alphabeta(game, state):
    top = max_value if game.to_move(state) == "max" else min_value
    value, move = top(game, state, -999999, 999999)
    return move, value

def max_value(game, state, alpha, beta):
    if not game.moves(state):
        return game.leaf(state), None
    v, move = -999999, None
    for a, result in game.moves(state):
        v2, _ = min_value(game, result, alpha, beta)
        if v2 > v:
            v, move = v2, a
            alpha = max(alpha, v)
        if v >= beta:
            break
    return v, move

def min_value(game, state, alpha, beta):
    if not game.moves(state):
        return game.leaf(state), None
    v, move = 999999, None
    for a, result in game.moves(state):
        v2, _ = max_value(game, result, alpha, beta)
        if v2 < v:
            v, move = v2, a
            beta = min(beta, v)
        if v <= alpha:
            break
    return v, move
"""
PLAIN = """
minimax(S, none, V) :- leaf(S, V), !.
minimax(S, M, V) :- findall(W-X, ( move(S, X, N), minimax(N, _, W) ), Pairs),
    ( to_move(S, max) -> max_member(V-M, Pairs) ; min_member(V-M, Pairs) ).
"""
EXPECTING = """
expectiminimax(S, none, V) :- leaf(S, V), !.
expectiminimax(S, none, V) :- to_move(S, chance), !,
    findall(T, ( chance(S, _, P, N), expectiminimax(N, _, W), T is P * W ), Ts), sum_list(Ts, V).
expectiminimax(S, M, V) :- to_move(S, Player), Pick =.. [Player, W, X], Picked =.. [Player, V, M],
    aggregate_all(Pick, ( move(S, X, N), expectiminimax(N, _, W) ), Picked).
"""
EXPECTING_PYTHON = """
def expectiminimax(game, state):
    if game.leaf(state) is not None:
        return None, game.leaf(state)
    if outcomes := game.chance(state):
        return None, sum(float(p) * expectiminimax(game, after)[1] for _, p, after in outcomes)
    results = [(move, expectiminimax(game, after)[1]) for move, after in game.moves(state)]
    return (max if game.to_move(state) == "max" else min)(results, key=lambda pair: pair[1])
"""
LIMITED = changed(
    PYTHON,
    *("(game, state, alpha", "(game, state, depth, alpha"),
    *("(game, result, alpha", "(game, result, depth - 1, alpha"),
    *("    maximising =", "    if depth == 0:\n        return None, game.estimate(state)\n    maximising ="),
)
LIMITED_PROLOG = changed(
    PROLOG + "stop(S, 0, V) :- estimate(S, V).\nstop(S, _, V) :- leaf(S, V).\n",
    *("alphabeta(State, Move, Value) :- search(State,", "alphabeta(S, D, Move, Value) :- search(S/D,"),
    *("(State, _, _, none, Value) :- leaf(State, Value)", "(S/D, _, _, none, V) :- stop(S, D, V)"),
    *("(State, Alpha, Beta, Move, Value) :-", "(State/D, Alpha, Beta, Move, Value) :- E is D - 1,"),
    *("findall(M-Next,", "findall(M-Next/E,"),
)
RECURSION = "_, value = alphabeta(game, result, alpha, beta)"
MEMO = """
:- dynamic known/5.
remembered(S, A, B, M, V) :- known(S, A, B, M, V), !.
remembered(S, A, B, M, V) :- search(S, A, B, M, V), Fact = (known(S, A, B, M, V) :- !), asserta(Fact).
"""

CORRECT = {
    "fail_soft": (SEARCH, PROLOG),
    "strict": (SEARCH, changed(PROLOG, "Alpha >= Beta", "Alpha > Beta")),
    "strict_on_one_side": (SEARCH, changed(TWO_FUNCTIONS, "v >= beta", "v > beta")),
    "strict_and_last_best": (SEARCH, changed(PYTHON, "a >= b", "a > b", "e > best", "e >= best")),
    "fail_hard": (SEARCH, FAIL_HARD),
    "fail_hard_strict": (SEARCH, changed(FAIL_HARD, "W >= B", "W > B", "W =< A", "W < A")),
    "negamax_for_the_mover": (SEARCH, NEGAMAX),
    "bounded_best": (SEARCH, BOUNDED_BEST),
    "higher_order": (SEARCH, HIGHER_ORDER),
    "python": (SEARCH, PYTHON),
    "two_functions": (SEARCH, TWO_FUNCTIONS),
    "tabled": (SEARCH, ":- table search/5.\n" + PROLOG),
    "memo": (SEARCH, changed(PROLOG, "search(Next", "remembered(Next") + MEMO),
    "printing_and_counting": (
        SEARCH,
        changed(
            PROLOG,
            "    findall(",
            '    write(State), nl, print(Alpha), format("~w~n", Beta), format(user_error, "~w~t~20|", [x]),\n'
            "    flag(n, K, K + 1), nb_setval(last, State), tab(2), writeln(user_error, y), findall(",
        ),
    ),
    "start_up_goals": (
        SEARCH,
        PROLOG + "main :- read(X), print(X), halt.\n:- initialization(main).\n:- main.\n:- [game].\n"
        ":- initialization(main, main).\n:- begin_tests(ab).\ntest(a) :- true.\n:- end_tests(ab).\n",
    ),
    "own_sample_tree": (
        SEARCH,
        PROLOG + "move(a, 1, b).\nleaf(b, 7).\n:- dynamic to_move/2.\nto_move(a, max).\n",
    ),
    "own_library_names": (SEARCH, PROLOG + "member(X, [X|_]).\nappend(a, b).\nlast(_, _).\nsearch(_).\n"),
    "helper_module": (
        SEARCH,
        {
            "main.pl": ":- module(mine, [alphabeta/3]).\n:- use_module(lib/loops).\n" + PROLOG.split("\n")[1],
            "lib/loops.pl": ":- module(loops, [search/5]).\n" + PROLOG.split("\n", 2)[2],
        },
    ),
    "included_file": (SEARCH, {"a.pl": PROLOG, "top.pl": ":- include(a).\n"}),
    "python_helper_and_trial_run": (
        SEARCH,
        {"main.py": "from core import alphabeta\nimport json\nprint('hello')\ninput()\n", "core.py": PYTHON},
    ),
    "fixed_equal": (SEARCH + 'cutoff = "equal"', FAIL_HARD),
    "minimax": (MINIMAX, PLAIN),
    "tabled_minimax": (MINIMAX, ":- table minimax/3.\n" + PLAIN),
    "expectiminimax": (CHANCE, EXPECTING),
    "expectiminimax_in_floats": (CHANCE, EXPECTING_PYTHON),
    "depth_and_extra_turns": (WIDER, LIMITED),
    "depth_in_prolog": (WIDER, LIMITED_PROLOG),
}

SHARED = changed(
    PYTHON,
    *("alphabeta(game, state, alpha=-inf, beta=inf):", "search(game, state):\n    global alpha, beta"),
    *(RECURSION, "_, value = search(game, result)"),
)
SHARED += """
def alphabeta(game, state):
    global alpha, beta
    alpha, beta = -inf, inf
    return search(game, state)
"""
RESET = changed(
    PYTHON,
    *("beta=inf):", "beta=inf, root=True):"),
    *("result, alpha, beta)", "result, *((-inf, inf) if root else (alpha, beta)), False)"),
)
FAULTY = [
    ("bound_as_tie", SEARCH, sample("search/answers/bound_as_tie.pl")),
    ("bound_as_tie", SEARCH, changed(FAIL_HARD, "W > A", "W >= A")),
    ("never_prunes", SEARCH, sample("search/answers/never_prunes.py")),
    ("never_prunes", SEARCH, changed(PROLOG, "Alpha >= Beta", "fail")),
    ("prunes_one_side", SEARCH, changed(TWO_FUNCTIONS, "v <= alpha", "False")),
    ("window_reset", SEARCH, RESET),
    (
        "no_deep_cutoff",
        SEARCH,
        changed(PYTHON, "result, alpha, beta)", "result, *((best, inf) if maximising else (-inf, best)))"),
    ),
    ("overwrites_bound", SEARCH, changed(PROLOG, "max(Alpha0, Value)", "Value")),
    ("overwrites_bound", SEARCH, changed(TWO_FUNCTIONS, "max(alpha, v)", "v", "min(beta, v)", "v")),
    ("shared_bounds", SEARCH, SHARED),
    ("starts_at_zero", SEARCH, sample("search/answers/starts_at_zero.pl")),
    ("starts_at_zero", SEARCH, changed(FAIL_HARD, "-1000", "0")),
    ("other_cutoff_rule", SEARCH + 'cutoff = "equal"', CORRECT["strict"][1]),
    ("other_cutoff_rule", SEARCH + 'cutoff = "strict"', PROLOG),
    ("right_to_left", SEARCH, changed(PYTHON, "game.moves(state)", "game.moves(state)[::-1]")),
    ("prunes_in_minimax", MINIMAX, changed(PYTHON, "alphabeta", "minimax")),
    ("players_swapped", SEARCH, changed(PYTHON, '== "max"', '== "min"')),
    ("assumes_max_starts", SEARCH, changed(TWO_FUNCTIONS, 'game.to_move(state) == "max"', "True")),
    ("assumes_alternation", SEARCH + "extra_turns = true", TWO_FUNCTIONS),
    ("negamax_sign", SEARCH, changed(NEGAMAX, "W is -R", "W is R")),
    ("negamax_sign", SEARCH, changed(NEGAMAX, "V is -W", "V is W")),
    ("negamax_window", SEARCH, changed(NEGAMAX, "NA is -B, NB is -A", "NA is -A, NB is -B")),
    ("negamax_window", SEARCH, changed(NEGAMAX, "NA is -B, NB is -A", "NA is B, NB is A")),
    ("depth_off_by_one", WIDER, changed(LIMITED, "depth == 0", "depth < 0")),
    ("depth_off_by_one", WIDER, changed(LIMITED, "depth == 0", "depth == 1")),
    ("rounds_for_moves", WIDER, changed(LIMITED, "depth - 1", "depth - 0.5")),
    (
        "cached_bound",
        SEARCH,
        changed(CORRECT["memo"][1], "known(S, A, B, M, V), !", "known(S, _, _, M, V), !"),
    ),
    (
        "chance_divided_twice",
        CHANCE,
        changed(EXPECTING_PYTHON, "in outcomes)", "in outcomes) / len(outcomes)"),
    ),
    ("chance_unweighted", CHANCE, changed(EXPECTING_PYTHON, "float(p)", "1 / len(outcomes)")),
    ("state_for_move", SEARCH, changed(PROLOG, "findall(M-Next", "findall(Next-Next")),
]


@pytest.mark.parametrize("name", CORRECT)
def test_correct_styles_get_full_marks(tmp_path, name):
    mark = marked(tmp_path, *CORRECT[name])
    assert (mark.score, mark.mistakes, mark.counterexample) == (10, [], None), mark.feedback


@pytest.mark.parametrize(("name", "assignment", "text"), FAULTY, ids=[row[0] for row in FAULTY])
def test_each_mistake_is_named_and_shown_on_a_small_tree(tmp_path, name, assignment, text):
    mark = marked(tmp_path, assignment, text)
    assert mark.mistakes == [name], mark.feedback
    assert 0 < mark.score < 10 and MISTAKES[name] in mark.feedback
    nodes = pysolve.loads(mark.counterexample.tree, format="tree").count().tree_nodes
    assert nodes <= (24 if name == "cached_bound" else 10), mark.feedback


def test_declarations_and_start_up_facts_are_kept(tmp_path):
    head = ":- dynamic off/0, on/0.\n:- op(700, xfx, beats).\nA beats B :- A > B.\n"
    head += ":- initialization(assertz(on)).\n"
    mark = marked(
        tmp_path, SEARCH, head + changed(PROLOG, "Value > Value0", "on, \\+ off, Value beats Value0")
    )
    assert (mark.score, mark.remarks) == (10, []), mark.feedback


def test_the_counterexample_is_true(tmp_path):
    mark = marked(tmp_path, SEARCH, sample("search/answers/starts_at_zero.pl"))
    value = pysolve.loads(mark.counterexample.tree, format="tree").solve(engine="python").values["max"]
    assert value < 0 and f"the value is {value}, but yours is 0" in mark.feedback


def test_two_mistakes_at_once(tmp_path):
    text = changed(sample("search/answers/starts_at_zero.pl"), "Alpha >= Beta", "fail")
    assert marked(tmp_path, SEARCH, text).mistakes == ["never_prunes", "starts_at_zero"]


@pytest.mark.parametrize(
    "text",
    [
        changed(PYTHON, "game.moves(state)", "game.moves(state)[:3]"),
        changed(PYTHON, "return None, payoff", "return None, payoff + (payoff == 7)"),
        changed(PYTHON, "alpha >= beta", "alpha >= beta - 1"),
    ],
)
def test_an_unknown_mistake_gets_a_counterexample_and_no_name(tmp_path, text):
    mark = marked(tmp_path, SEARCH, text)
    assert mark.score < 10 and mark.mistakes == [] and mark.counterexample.tree


def test_weights_and_partial_credit(tmp_path):
    never = sample("search/answers/never_prunes.py")
    mark = marked(tmp_path, SEARCH + "partial = 0\n[weights]\nvalue = 50\nmove = 20\nleaves = 30", never)
    assert (mark.score, mark.max_score) == (70, 100)


def test_a_course_can_fix_whose_value_it_is(tmp_path):
    assert marked(tmp_path, SEARCH + 'value_for = "max"', NEGAMAX).score < 10


def test_an_error_or_an_unevaluated_value_is_explained(tmp_path):
    mark = marked(tmp_path, SEARCH, changed(PROLOG, ";   lowest(", ";   lowset("))
    assert "lowset/5 is not defined" in mark.feedback and mark.score < 5
    mark = marked(tmp_path, SEARCH, changed(NEGAMAX, "W is -R", "W = -R"))
    assert "which is not a number" in mark.feedback
    mark = marked(tmp_path, SEARCH, changed(PYTHON, "min(beta, value)", "min(beta, valeu)"))
    assert "answer.py:17: NameError" in mark.feedback
