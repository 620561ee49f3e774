"""Better work gets better marks, and a slip in form costs little."""

import pytest
from command_line import EXAMPLES
from coursework_tools import changed, marked, sample, write

SEARCH = "kind = 'search'\n"
PYTHON, PROLOG = sample("search/answers/model_python.py"), sample("search/answers/model.pl")
NOUGHTS = "kind = 'rules'\ngame = 'tictactoe.pl'\n"
RULES = (EXAMPLES / "tictactoe.pl").read_text()
SLIP = changed(RULES, ", [C,E,G]", "")
# Of the 958 endings, 825 do not need that diagonal: 4 + 2 + 4 * 0.5 * 825 / 958.
ONE_LINE_MISSING = 7.72
SWAPPED = changed(
    PYTHON,
    "None, payoff",
    "payoff, None",
    "_, value =",
    "value, _ =",
    "return best_move, best",
    "return best, best_move",
)


@pytest.mark.parametrize(
    ("mistake", "text"),
    [
        ("swapped_pair", SWAPPED),
        ("swapped_pair", changed(PROLOG, "alphabeta(State, Move, Value)", "alphabeta(State, Value, Move)")),
        ("misnamed_function", changed(PYTHON, "alphabeta", "alpha_beta") + "def show(a, b): pass"),
        ("misnamed_function", changed(PROLOG, "alphabeta", "best_move")),
    ],
    ids=["python_pair", "prolog_pair", "python_name", "prolog_name"],
)
def test_a_slip_is_named_and_costs_a_tenth(tmp_path, mistake, text):
    mark = marked(tmp_path, SEARCH, text)
    assert (mark.score, mark.mistakes, mark.counterexample) == (9, [mistake], None), mark.feedback


@pytest.mark.slow
def test_slips_in_other_settings(tmp_path):
    assert marked(tmp_path, SEARCH + "slip = 0", SWAPPED).score == 10
    assert marked(tmp_path, SEARCH, changed(SWAPPED, "value > best", "value >= best")).mistakes == [
        "bound_as_tie",
        "swapped_pair",
    ]
    alone = changed(
        PYTHON, "None, payoff", "payoff", "_, value =", "value =", "return best_move, best", "return best"
    )
    mark = marked(tmp_path, SEARCH, alone)
    assert (mark.score, mark.mistakes) == (7, ["value_only"])
    assert "does not define" in marked(tmp_path, SEARCH, "def helper(a, b):\n    return a.b").problem
    nim = "kind = 'strategy'\ngame = 'nim.pl'"
    for name in ("model.pl", "model_python.py"):
        mark = marked(tmp_path, nim, changed(sample(f"strategy/answers/{name}"), "choose", "choose_move"))
        assert (mark.score, mark.mistakes) == (9, ["misnamed_function"])


def test_minimax_is_not_alpha_beta(tmp_path):
    never = sample("search/answers/never_prunes.py")
    assert marked(tmp_path, SEARCH, never).score == 5
    assert marked(tmp_path, SEARCH + "partial = 0.5", never).score == 7


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["py", "pl"])
def test_the_starter_is_graded_only_if_the_work_is_in_it(tmp_path, suffix):
    starter, work = sample(f"search/starter.{suffix}"), {"py": PYTHON, "pl": PROLOG}[suffix]
    unknown = starter.replace("tate", "tate0")
    for first, second in ((starter, work), (unknown, work), (work, unknown)):
        assert (
            marked(tmp_path, SEARCH, {f"starter.{suffix}": first, f"submission.{suffix}": second}).score == 10
        )
    write(tmp_path, f"given.{suffix}", unknown)
    task = SEARCH + f"starter = 'given.{suffix}'"
    assert marked(tmp_path, task, {f"given.{suffix}": unknown, f"mine.{suffix}": work}).score == 10


def renamed(text, names):
    """Tic-tac-toe with these names for the nine cells, listed in alphabetical order."""
    table = "".join(
        f"named({cell}, {name}).\n" for name, cell in sorted(zip(names, range(1, 10), strict=True))
    )
    return changed(text, "move(", "step(") + f"move(S, M, N) :- named(C, M), step(S, mark(C), N).\n{table}"


NAMES = {
    "functor": [f"place({n})" for n in range(1, 10)],
    "from_zero": [f"mark({n})" for n in range(9)],
    "rows": [f"{row}-{column}" for row in range(3) for column in range(3)],
    "compass": ["nw", "n", "ne", "w", "c", "e", "sw", "s", "se"],
}


@pytest.mark.slow
@pytest.mark.parametrize("names", NAMES.values(), ids=NAMES)
def test_renamed_moves_cost_nothing_and_the_counterexample_is_true(tmp_path, names):
    mark = marked(tmp_path, NOUGHTS, renamed(SLIP, names))
    assert (mark.score, mark.mistakes) == (ONE_LINE_MISSING, ["plays_on_after_end"]), mark.feedback
    assert {names.index(move) for move in mark.counterexample.moves[::2]} == {2, 4, 6}
    assert "x wins in the reference, but o is to move in your game" in mark.feedback


@pytest.mark.slow
def test_rules_without_a_win_are_well_below_those_that_miss_a_line(tmp_path):
    none = marked(tmp_path, NOUGHTS, changed(RULES, "P \\== e.", "P == nobody."))
    assert none.score < 6.1 and marked(tmp_path, NOUGHTS, SLIP).score == ONE_LINE_MISSING


@pytest.mark.slow
def test_a_late_fault_under_other_names_is_found_in_a_game_too_large_to_list(tmp_path):
    task, text = NOUGHTS + "positions = 100", changed(RULES, "mark(", "place(")
    assert marked(tmp_path, task, text).score == 10
    assert marked(tmp_path, task, changed(text, ", [C,E,G]", "")).score < 10


def test_a_wrong_move_is_not_taken_for_a_new_name(tmp_path):
    text = "initial(9).\nmove(N, take(K), M) :- member(K, [1, 2, 3]), M is N - K, M >= 0.\n"
    task = f"kind = 'rules'\ngame = '{write(tmp_path, 'game.pl', text)}'"
    assert marked(tmp_path, task, changed(text, "3]", "4]")).mistakes == ["extra_move", "missing_move"]


HEURISTIC = """from random import Random
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
def choose(state):
    _, me, board = state
    free = [cell for cell in range(9) if board[cell] == "e"]
    urgent = [c for p in sorted("xo", key=me.__ne__) for c in free for line in LINES
              if c in line and sum(board[each] == p for each in line) == 2]
    return "mark", 1 + (urgent + [4] * (4 in free) + free)[0]
"""


@pytest.mark.slow
def test_a_good_heuristic_is_well_above_random_play(tmp_path):
    task = "kind = 'strategy'\ngame = 'tictactoe.pl'\nplayer = ['x', 'o']"
    blind = changed(HEURISTIC, "(urgent + [4] * (4 in free) + free)[0]", "Random(str(board)).choice(free)")
    assert marked(tmp_path, task, blind).score < 2.5 and 5 < marked(tmp_path, task, HEURISTIC).score < 10


PORTO = """initial_state(Size, [w, Size]).
valid_moves([_, N], Moves) :- findall(take(K), (between(1, 2, K), K =< N), Moves).
move([P, N], take(K), [Q, M]) :- M is N - K, select(P, [w, b], [Q]).
game_over([P, 0], Q) :- select(P, [w, b], [Q]).
"""


@pytest.mark.slow
def test_porto_rules_are_given_their_size(tmp_path):
    write(tmp_path, "porto.pl", PORTO)
    write(tmp_path, "own.pl", "initial(5).\nmove(N, take(K), M) :- between(1, 2, K), M is N - K, M >= 0.")
    for keys in ("game = 'porto.pl'\nstate = 'initial_state(12)'", "game = 'own.pl'"):
        assert marked(tmp_path, f"kind = 'rules'\n{keys}", PORTO).score == 10
        misere = changed(PORTO, "0], Q) :- select(P, [w, b], [Q])", "0], P)")
        assert marked(tmp_path, f"kind = 'rules'\n{keys}", misere).score < 10
    assert marked(
        tmp_path, "kind = 'rules'\ngame = 'own.pl'", changed(PORTO, "(Size,", "(size(Size),")
    ).needs_review
