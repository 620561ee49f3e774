import pytest
from command_line import EXAMPLES, refusal
from coursework_tools import ASSIGNMENTS, changed, marked, sample, write

RULES = f"kind = 'rules'\ngame = '{ASSIGNMENTS / 'rules/reference.pl'}'\n"
NIM = f"kind = 'strategy'\ngame = '{ASSIGNMENTS / 'strategy/nim.pl'}'\n"
MODEL = sample("rules/answers/model.pl")


def about(folder, kind, game, files, more=""):
    path = write(folder, "game.pl", game)
    return marked(folder, f"kind = '{kind}'\ngame = '{path}'\n{more}", files)


@pytest.mark.parametrize(
    "files",
    [
        MODEL,
        sample("rules/answers/model_python.py"),
        changed(MODEL, "mark(Cell)", "put(Cell)"),
        {"a.pl": MODEL.split("opponent(first")[0] + ":- [b].\n", "b.pl": MODEL.split("\n\n", 3)[3]},
    ],
    ids=["model", "python", "other_move_names", "two_files"],
)
def test_the_same_game_gets_full_marks(tmp_path, files):
    mark = marked(tmp_path, RULES, files)
    assert mark.score == 10, mark.feedback


def test_rules_in_the_language_take_the_assignments_parameters(tmp_path):
    task = "kind = 'rules'\ngame = 'grundy.game'\nparams = {N = 9}"
    text = (EXAMPLES / "grundy.game").read_text()
    assert marked(tmp_path, task, {"a.game": text}).score == 10
    assert marked(tmp_path, task, {"a.game": changed(text, "a < h - a", "a <= h - a")}).mistakes == [
        "extra_move"
    ]
    assert "a.game:1:" in marked(tmp_path, task, {"a.game": "game ("}).problem


@pytest.mark.parametrize(
    ("name", "text", "length"),
    [
        ("plays_on_after_end", sample("rules/answers/plays_on_after_end.pl"), 3),
        ("wrong_winner", sample("rules/answers/wrong_winner.pl"), 3),
        ("extra_move", sample("rules/answers/extra_move.pl"), 1),
        ("missing_move", changed(MODEL, "between(1, 9", "between(1, 8"), 0),
        ("ends_too_early", changed(MODEL, "[3,5,7]", "[3,5]"), 2),
        ("wrong_turn", changed(MODEL, "opponent(second, first)", "opponent(second, second)"), 2),
        ("wrong_ending", changed(MODEL, "% The line", "ending(_-M, draw) :- length(M, 7).\n% The line"), 7),
    ],
    ids=lambda value: str(value)[:18],
)
def test_a_mistake_in_rules_is_named_with_a_shortest_play(tmp_path, name, text, length):
    mark = marked(tmp_path, RULES, text)
    assert (mark.mistakes, len(mark.counterexample.moves)) == ([name], length), mark.feedback
    assert 0 < mark.score < 10


def test_an_atom_for_a_variable_is_shown_at_its_line(tmp_path):
    mark = marked(tmp_path, RULES, changed(MODEL, "win(Player)", "win(player)"))
    assert mark.mistakes == ["atom_for_variable"] and mark.score < 10, mark.feedback
    assert "answer.pl:13: with Player in place of player" in mark.feedback


STEPS = "initial(3).\nmove(N, n, M) :- N > 0, M is N - 1.\n"


def test_an_atom_that_is_meant_is_not_blamed(tmp_path):
    assert about(tmp_path, "rules", STEPS, changed(STEPS, "N > 0", "N > 1")).mistakes == ["ends_too_early"]


def test_the_reference_can_start_from_another_state(tmp_path):
    assert about(tmp_path, "rules", STEPS, changed(STEPS, "(3)", "(5)"), "state = '5'").score == 10


def test_moves_written_as_text_in_python_are_the_references(tmp_path):
    text = (
        "from pysolve import End, Turn\nclass Game:\n    players, initial = ('first', 'second'), 0\n"
        "    def node(self, n):\n        return End((-1, 1)) if n else Turn(0, {'go(1, 2)': 1})\n"
    )
    assert about(tmp_path, "rules", "initial(a).\nmove(a, go(1,2), b).", text).mistakes == ["wrong_winner"]


ROUND = "initial(a).\nmove(a, wait, b).\nmove(a, finish, c).\nmove(b, back, a).\n"
WIN = "win(S) :- move(S, _, N), \\+ win(N).\nchoose(S, M) :- move(S, M, N), \\+ win(N).\n"


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("strategy", WIN),
        ("rules", WIN + ROUND + "ending(S, loses) :- \\+ win(S)."),
    ],
    ids=["strategy", "rules"],
)
def test_negation_on_a_cycle_is_named_at_its_line(tmp_path, kind, text):
    mark = about(tmp_path, kind, ROUND, text, "memory = '64M'")
    assert mark.mistakes[0] == "negation_on_cycle" and mark.counterexample.moves == [], mark.feedback
    assert "answer.pl:1: the goal that is negated" in mark.feedback and "pysolve_" not in mark.feedback


def test_tabled_negation_on_a_cycle_is_named_where_it_answers_wrongly(tmp_path):
    game = changed(ROUND, "initial(a).", "initial(s).\nmove(s, bad, a).\nmove(s, good, b).")
    text = ":- table win/1.\n" + changed(WIN, "\\+ win(N)", "not(win(N))")
    assert about(tmp_path, "strategy", game, text).mistakes == ["negation_on_cycle", "no_move"]


def test_negation_without_a_cycle_is_not_blamed(tmp_path):
    text = changed(WIN, "M, N), \\+ win", "M, N), win")
    assert about(tmp_path, "strategy", STEPS, text).mistakes == ["no_move"]


def test_a_game_that_ends_at_once_earns_next_to_nothing(tmp_path):
    assert marked(tmp_path, RULES, "initial(a).\nmove(b, c, d).").score < 0.1


def test_chance_and_hidden_information(tmp_path):
    game = (
        "initial(deal).\nchance(deal, a, 1/2, a).\nchance(deal, b, 1/2, b).\nview(_, _, nothing).\n"
        "move(S, guess(G), S-G) :- member(S, [a, b]), member(G, [a, b]).\n"
        "ending(S-G, payoffs([V, W])) :- ( S == G -> V = 1 ; V = 0 ), W is -V.\n"
    )
    biased = changed(game, "a, 1/2", "a, 1/4", "b, 1/2", "b, 3/4")
    assert about(tmp_path, "rules", game, biased).mistakes == ["wrong_probability"]
    seen = about(tmp_path, "rules", game, changed(game, "view(_, _, nothing)", "view(S, _, S)"))
    assert seen.mistakes == ["wrong_information"] and seen.score < 10


def test_a_fault_in_the_reference_is_the_lecturers(tmp_path):
    write(tmp_path, "game.pl", "initial(1).\nmove(N, go, M) :- less(N, M).")
    task = write(tmp_path, "task.toml", 'kind = "rules"\ngame = "game.pl"')
    assert "game.pl:2" in refusal("grade", task, write(tmp_path, "student01.pl", MODEL))


SEARCHING = ":- table wins/1.\nwins(S) :- choose(S, _).\nchoose(S, M) :- move(S, M, N), \\+ wins(N), !.\n"


@pytest.mark.parametrize(
    "text",
    [
        sample("strategy/answers/model.pl"),
        sample("strategy/answers/model_python.py"),
        SEARCHING,
        sample("strategy/nim.pl") + sample("strategy/answers/model.pl"),
        changed(
            sample("strategy/answers/illegal_move.py"),
            "(game, heaps)",
            "(heaps)",
            ", index, s",
            ", index + 1, s",
        ),
    ],
    ids=["model", "python", "searching", "own_rules", "state_only"],
)
def test_a_winning_strategy_gets_full_marks(tmp_path, text):
    mark = marked(tmp_path, NIM, text)
    assert mark.score == 10, mark.feedback


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("gives_up_value", sample("strategy/answers/gives_up_value.pl")),
        ("illegal_move", sample("strategy/answers/illegal_move.py")),
        ("no_move", "choose([3, 5, 7], take(1, 1))."),
    ],
    ids=lambda value: value[:14],
)
def test_a_faulty_strategy_is_named(tmp_path, name, text):
    mark = marked(tmp_path, NIM, text)
    assert mark.mistakes == [name] and mark.score < 7, mark.feedback


@pytest.mark.parametrize(("move", "explained"), [("take(3)", True), ("take(pow(3,1))", False)])
def test_an_illegal_move_in_the_games_own_words_gets_the_reason(tmp_path, move, explained):
    game = "initial(2).\nmove(N, take(K), M) :- between(1, 3, K),\nK =< N, M is N - K."
    mark = about(tmp_path, "strategy", game, f"choose(_, {move}).")
    assert mark.mistakes == ["illegal_move"]
    assert ("In the rules" in mark.feedback) == explained == ("line 3: `3=<2` fails" in mark.feedback)


def test_the_losing_move_is_shown(tmp_path):
    mark = marked(tmp_path, NIM, "choose([3, 5, 7], take(1, 3)).\n" + sample("strategy/starter.pl"))
    assert "At the start: you play take(1,3), which loses, but take(1,1) wins." in mark.feedback


def test_a_slip_need_not_be_punished(tmp_path):
    game = (
        "initial(a).\nmove(a, go, b).\nmove(b, sound, level).\nmove(b, slip, c).\n"
        "move(c, mild, level).\nmove(c, sharp, won).\nending(level, draw).\nending(won, win(first)).\n"
    )
    assert about(tmp_path, "strategy", game, "choose(a, go).\nchoose(c, mild).").score == 10


def test_going_round_for_ever_does_not_win(tmp_path):
    assert about(tmp_path, "strategy", ROUND, "choose(a, wait).").mistakes == ["makes_no_progress"]
    assert about(tmp_path, "strategy", ROUND, "choose(a, finish).").score == 10


def test_the_second_player_is_asked_when_that_one_can_win(tmp_path):
    game = "initial(4).\nmove(N, K, M) :- between(1, 3, K), M is N - K, M >= 0.\n"
    assert about(tmp_path, "strategy", game, "choose(N, N) :- N < 4.").score == 10
    both = about(tmp_path, "strategy", game, "choose(N, N) :- N < 4.", "player = ['first', 'second']")
    assert both.mistakes == ["no_move"]


def test_a_strategy_under_chance(tmp_path):
    game = (
        "initial(roll).\nchance(roll, N, 1/6, got(N)) :- between(1, 6, N).\n"
        "move(got(N), keep, paid(N)).\nmove(got(_), swap, paid(3)).\n"
        "ending(paid(N), payoffs([N, M])) :- M is -N.\n"
    )
    text = "def choose(game, state):\n    return 'keep' if state[1] > {} else 'swap'"
    assert about(tmp_path, "strategy", game, text.format(3)).score == 10
    assert about(tmp_path, "strategy", game, text.format(4)).counterexample.moves == ["4"]


def test_a_strategy_for_a_game_in_the_language(tmp_path):
    text = "choose(S, M) :- move(S, M, state(_, [A, B, C])), A xor B xor C =:= 0."
    assert marked(tmp_path, "kind = 'strategy'\ngame = 'nim.game'", text).score == 10


def test_a_killed_submission_is_run_once_more(tmp_path):
    dies = "import os\nos.kill(os.getpid(), 9)\n"
    ran = repr(str(tmp_path / "ran"))
    once = f"import os\nif not os.path.exists({ran}):\n    os.mkdir({ran})\n"
    answer = "def choose(state):\n    return 'finish'\n"
    assert (
        about(tmp_path, "strategy", ROUND, f"{once}    exec({dies!r})\n{answer}", "sandbox = false").score
        == 10
    )
    assert "was killed" in about(tmp_path, "strategy", ROUND, dies + answer, "sandbox = false").problem
