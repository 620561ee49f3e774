"""Prolog files in the textbooks' conventions: taken as they are, or refused with a reason."""

import subprocess
from pathlib import Path

import pytest
from command_line import ROOT, ask, refusal, run
from rule_files import saved

import pysolve
from pysolve.bridge.installation import find_prolog

GAMES = Path(__file__).parent / "games"
EMPTY = "[e,e,e,e,e,e,e,e,e]"
RACE = (GAMES / "levesque_race.pl").read_text()
STICKS = """other(a, b). other(b, a).
valid_moves(State, Moves) :- arg(1, State, N), findall(take(K), (between(1, 2, K), K =< N), Moves).
"""
PORTO = f"""{STICKS}initial_state(_, s(7, a)).
move(s(N, P), take(K), s(M, Q)) :- M is N - K, other(P, Q).
"""
MAX_MIN = """max_to_move(_-max). min_to_move(_-min). other(max, min). other(min, max). initial(7-max).
move(N-P, M-Q) :- member(K, [1, 2]), M is N - K, M >= 0, other(P, Q).
"""


@pytest.mark.parametrize(
    ("name", "state", "found", "draw"),
    [
        ("levesque", None, "Levesque", 0),
        ("toronto", None, "Toronto", 0),
        ("bratko", f"{EMPTY}/x", "in Bratko's", 0),
        ("utility", f"[x,{EMPTY}]", "variant", 0),
        ("porto", "initial_state(3)", "move(Move, State, Next); part 3", 0),
        ("gdl", None, "GDL", 50),
    ],
)
def test_noughts_and_crosses_in_each_convention(name, state, found, draw):
    """Against a corner, only the centre holds the draw."""
    with pysolve.load(GAMES / f"{name}.pl", state=state) as game:
        assert found in game.notes[0] and "convention" not in str(game.warnings)
        corner = game.after(game.moves()[0])
        for engine in ("prolog", "python"):
            values = list(corner.solve(all_moves=True, engine=engine).moves.values())
            assert [value == draw for value in values] == [cell == 5 for cell in range(2, 10)]
            assert max(values) == draw


def test_a_state_and_a_turn_are_given_apart():
    answer = ask("solve", GAMES / "levesque_race.pl", "--state", "16", "--turn", "bob")
    assert (answer["to_move"], answer["best_move"], answer["values"]) == (
        "bob",
        "1",
        {"ann": "-1", "bob": "1"},
    )


def test_a_win_on_a_full_board_is_no_draw():
    assert ask("solve", GAMES / "levesque.pl", "--state", "[x,o,x,o,x,o,o,x,_]")["outcome"] == "win"


def test_the_files_own_estimate_and_picture_are_used():
    with pysolve.load(GAMES / "toronto.pl") as game:
        result = game.solve(depth=1)
        assert (result.best_move, result.values) == ("5", {"1": 3, "2": -3})
        assert "eee/exe/eee" in str(game.after("5"))


@pytest.mark.parametrize(
    "rules",
    [
        PORTO + "game_over(s(0, P), Q) :- other(P, Q).",
        PORTO + "game_over(s(0, P), Q) :- !, other(P, Q).\ngame_over(_, none).",
        PORTO + "game_over(s(N, _), none) :- N > 0.\ngame_over(s(_, P), Q) :- other(P, Q).",
        f"""{STICKS}initial_state(s(7, [turn, a])). game_over(s(0, [_, P]), Q) :- other(P, Q).
        move(s(N, [T, P]), s(M, [T, Q]), take(K)) :- M is N - K, other(P, Q).""",
        f"""{STICKS}initial_state(s(7, b, a)). game_over(s(0, P, _), P). current_player(s(_, _, P), P).
        move(s(N, P, Q), take(K), s(M, Q, P)) :- M is N - K.""",
        MAX_MIN.replace("M >= 0, ", "") + "terminal(N-_) :- N =< 0. utility(_-min, 1). utility(_-max, -1).",
        # This one follows our own contract, whatever else it defines.
        MAX_MIN + "utility(_, -5). ending(0-min, win(first)). ending(0-max, win(second)).",
    ],
    ids=range(7),
)
def test_the_first_player_wins_seven_sticks(rules, tmp_path):
    answer = ask("solve", saved(tmp_path, rules))
    assert answer["values"][answer["players"][0]] == "1" and answer["outcome"] == "win"


def test_gdl_in_prolog_may_be_simultaneous(tmp_path):
    rules = """role(a). role(b). legal(_, heads). legal(_, tails). terminal :- true(done).
    next(done). next(same) :- does(a, Side), does(b, Side).
    goal(Role, Goal) :- ( true(same) -> Winner = a ; Winner = b ),
        ( Role = Winner -> Goal = 100 ; Goal = 0 )."""
    assert ask("solve", saved(tmp_path, rules))["values"] == {"a": "50", "b": "50"}


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        (RACE.replace("initial_state(0, ann)", "initial_state(ann, 0)"), ["g.pl:4", "Levesque", "no player"]),
        (RACE.replace("player(Winner), Winner \\== Player", "Winner = won(Player)"),
         ["g.pl:5", "won(", "reached by"]),
        (RACE.replace("game_over(20", "game_over(21"), ["g.pl:6", "no legal move"]),
        (RACE.replace("+ Step", "+ Stop"), ["g.pl:6", "instantiated"]),
        (RACE.replace("game_over", "finished") + "winner(20).", ["lacks game_over/3", "Levesque"]),
        (PORTO + "game_over(s(0, a), second).\ngame_over(s(0, b), first).",
         ["Porto", "winner", "load_files"]),
        (PORTO.replace("(_, s(7, a))", "(N, s(N, a)) :- N > 0") + "game_over(_, _) :- fail.",
         ["configuration", "--state"]),
        (f"""{STICKS}initial_state(s(7, b, a)). game_over(s(0, P, _), P).
        move(s(N, P, Q), take(K), s(M, Q, P)) :- M is N - K.""", ["both part 2 and part 3"]),
        ("""initial_state([]-b). other(a, b). other(b, a). valid_moves(_, [go]). game_over([P, _, _]-_, P).
        move(Marks-Last, go, [P|Marks]-P) :- other(Last, P).""", ["no part of the state"]),
        (MAX_MIN + "utility(0-_, -1).", ["g.pl:3", "player to move", "--convention"]),
        (MAX_MIN + "utility(N-P, V) :- N < 3, ( P = min -> V = 1 ; V = -1 ).", ["plays on"]),
        (MAX_MIN + "utility(0-min, 1). utility(0-max, -1).\ngame_over(3-_).", ["g.pl:4", "ignored"]),
        (MAX_MIN.replace("initial", "unused") + "utility(_, 0).", ["no start", "--state"]),
        (""":- dynamic heap/1. heap(4). player(a). player(b). initial_state(board, a).
        legal_move(B, _, take, B) :- retract(heap(N)), M is N - 1, assertz(heap(M)).
        game_over(_, P, P) :- heap(0).""", ["heap/1", "backtracking does not undo"]),
        (""":- dynamic heap/1. heap(4). initial(board). ending(_, win(first)) :- heap(0).
        move(B, take, B) :- retract(heap(N)), M is N - 1, assertz(heap(M)).""", ["not the state", "heap/1"]),
        (":- dynamic cell/2.\nmake_move(Cell, Mark) :- assertz(cell(Cell, Mark)).", ["cell/2", "database"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)  # fmt: skip
def test_a_doubtful_reading_is_refused(rules, named, tmp_path):
    message = refusal("solve", saved(tmp_path, rules))
    assert all(words in message for words in named) and "loading" not in message, message


def test_a_counter_in_the_database_is_harmless_but_changing_answers_are_reported(tmp_path):
    counting = ":- dynamic calls/1. calls(0). tick(N) :- retract(calls(N)), M is N + 1, assertz(calls(M)).\n"
    assert (
        ask("solve", saved(tmp_path, counting + RACE.replace(":- member", ":- tick(_), member")))["best_move"]
        == "2"
    )
    with pysolve.load(tmp_path / "g.pl") as game:
        assert game.query("calls(N)") == [{"N": 0}]
    moody = saved(tmp_path, counting + "initial(5). move(N, Call, M) :- N > 0, tick(Call), M is N - 1.")
    assert "different answers" in run("count", moody).err
    assert all("different answers" in refusal(command, moody) for command in ("solve", "trace", "matrix"))
    assert not ask("check", moody, status=1)["ok"]


def test_an_option_overrides_the_guess(tmp_path):
    rules = saved(tmp_path, MAX_MIN + "utility(0-_, -1).")
    assert ask("solve", rules, "--convention", "utility")["values"] == {"max": "-1", "min": "1"}
    assert "lack moves/2" in refusal("solve", rules, "--convention", "Bratko")
    assert "levesque, toronto" in refusal("solve", rules, "--convention", "norvig")
    assert "no ending/2" in refusal("solve", rules, "--convention", "native")


def test_the_printed_adapter_works_once_it_is_filled_in(tmp_path):
    rules = "start(4). move(M, N, K) :- member(K, [1, 2]), M is N - K, M >= 0. game_over(0).\n"
    message = refusal("solve", saved(tmp_path, rules))
    assert all(
        words in message for words in ("the start: start/1", "the moves: move/3", "the end: game_over/1")
    )
    load, *others = message.splitlines()[-5:]
    assert [line.split("(")[0].strip() for line in others] == ["players", "initial", "move", "ending"]
    (tmp_path / "adapter.pl").write_text(f"""{load}
    players([a, b]).
    initial(N-b) :- game:start(N).
    move(N-Last, K, M-Player) :- game:move(M, N, K), select(Last, [a, b], [Player]).
    ending(N-Last, win(Last)) :- game:game_over(N).""")
    assert "a wins" in run("solve", tmp_path / "adapter.pl").out


def test_adapters_work_from_plain_swipl():
    goal = f"""use_module('prolog/games'), use_module('prolog/adapters/conventions'),
        consult('{GAMES / "levesque_race.pl"}'), use_convention,
        best_move(0-ann, Move), lose(2-bob), print(Move)"""
    command = [find_prolog().executable, "-q", "-f", "none", "-g", goal, "-t", "halt"]
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=60, cwd=ROOT)
    assert (done.returncode, done.stdout, done.stderr) == (0, "2", "")
