"""Playing against the solver, and against fixed strategies."""

from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from command_line import EXAMPLES, ask, attempt, run
from random_games import BruteForce, random_game, reachable, tree_values

import pysolve
from pysolve.api.game import Game
from pysolve.api.play.opponent import Opponent
from pysolve.api.session import Session
from pysolve.model.definition import Definition, Setup
from pysolve.model.options import Options
from pysolve.model.rules import End, Turn
from pysolve.model.source import Source


def game_of(rules):
    return Game(Session(Definition(Source("random", ""), rules, None), Setup(), "python"))


def dialogue(position, lines, *sides, **keywords):
    typed, said = list(lines), []

    def read(_prompt):
        if not typed:
            raise EOFError
        return typed.pop(0)

    last = position.play(*sides, ask=read, say=said.append, **{"engine": "python", "timeout": 600} | keywords)
    return last, "\n".join(said)


def test_typos_hints_values_undo_and_the_end_of_input(example, engine):
    start = example("tictactoe.pl").after("mark(1), mark(2), mark(5), mark(3)")
    lines = ["marc(4)", "99", "undo", "hint", "values", "1", "undo"]
    last, said = dialogue(start, lines, engine=engine)
    assert last.played == start.played and said.endswith("the game is left unfinished")
    for words in (
        "did you mean mark(4)?",
        "99 is not a legal",
        "no move of yours",
        "hint: mark(9) (a win",
        "[5] mark(9)",
    ):
        assert words in said
    assert "  mark(9)   1" in said and "o plays" in said
    assert dialogue(start, ["Quit", "1"])[0] == start
    assert dialogue(start, [" mark( 9 )."])[1].endswith("the game is over: x wins")


def test_the_solver_moves_first_when_you_take_the_other_side():
    answer = ask("play", "two_ply.tree", "--as", "min", "--engine", "python", stdin="3\n")
    assert answer == {"played": ["1", "3"], "over": True, "payoffs": {"max": "8", "min": "-8"}}


@pytest.mark.parametrize("cycles", [False, True])
def test_the_solver_wins_fastest_and_loses_slowest(cycles):
    checked = 0
    for seed in range(60):
        rules = random_game(seed, cycles=cycles, size=7)
        opponent = Opponent(game_of(rules)._session, Options(engine="python", think=600), 600, None)
        brute = BruteForce(rules)
        for place in reachable(rules):
            if not isinstance(turn := place.node(), Turn):
                continue
            values = brute.values(turn.player)
            goal, chosen = values[place.state], opponent.advise(place).result.state
            assert values[chosen] == goal
            if goal != 0:
                times = [
                    moves_needed(rules, turn.player, goal)(s) for _, s in turn.moves if values[s] == goal
                ]
                assert moves_needed(rules, turn.player, goal)(chosen) == (min if goal > 0 else max)(times)
                checked += len(set(times)) > 1
    assert checked >= 10


def moves_needed(rules, player, goal):
    """How many moves the side that wants the game to end needs, to get `goal`."""

    @cache
    def within(state, moves):
        node = rules.node(state)
        if isinstance(node, End):
            return node.payoffs[player] >= goal if goal > 0 else node.payoffs[player] <= goal
        hurrying = (node.player == player) == (goal > 0)
        return moves > 0 and (any if hurrying else all)(within(s, moves - 1) for _, s in node.moves)

    return lambda state: next(moves for moves in range(30) if within(state, moves))


def test_without_time_for_a_proof_it_estimates_and_says_so(example):
    last, said = dialogue(example("mnk.game"), [], "o", timeout=1e-9, think=1e-9)
    assert last.played == ["mark(2,2)"] and "(estimated at 4, depth 1)" in said


def test_without_an_estimate_it_still_blocks_a_threat():
    rules = (EXAMPLES / "connect_four.game").read_text().replace("\nestimate", "\n# estimate")
    threat = pysolve.loads(rules).after("drop(7), drop(1), drop(7), drop(1), drop(7)")
    last, said = dialogue(threat, [], "red", timeout=1e-9, think=1)
    assert last.played[-1] == "drop(7)" and "no proof in time" in said


def test_chance_follows_the_seed(example):
    games = [dialogue(example("gamble.tree"), ["2"], seed=seed)[0].played[-1] for seed in [*range(12)] * 2]
    assert games[:12] == games[12:] and set(games) == {"1", "2"}


def test_a_move_named_by_a_number_or_a_command_is_that_move():
    rules = "initial(a). move(a, 2, b). move(a, 1, c). move(a, hint, d)."
    with pysolve.loads(rules, format="prolog") as game:
        assert [dialogue(game, [typed])[0].played for typed in ("1", "hint", "/hint")] == [
            ["1"],
            ["hint"],
            [],
        ]


def test_the_solver_does_not_play_for_ever_by_itself():
    rules = "initial(a). to_move(_, second). move(a, b). move(b, a)."
    with pysolve.loads(rules, format="prolog") as game:
        assert "for ever" in dialogue(game, [], "first")[1]


@pytest.mark.parametrize(
    "words, reason",
    [
        ("kuhn_poker.game", "hidden information"),
        ("pennies.pl", "simultaneous moves"),
        ("two_ply.tree --as mux", "did you mean max?"),
        ("two_ply.tree --depth 2", "needs an estimate"),
        ("two_ply.tree --timeout 0", "positive number"),
    ],
)
def test_refusals_come_before_any_board(words, reason):
    done = attempt("play", *words.split(), "--engine", "python")
    assert (done.status, done.out) == (2, "") and reason in done.err


def test_the_command_ends_cleanly_with_its_input():
    assert "unfinished" in run("play", "two_ply.tree", "--engine", "python", stdin="x\n").out


def test_minimax_gets_its_guarantee_from_every_opponent_and_the_best_response_gets_most():
    gaps = 0
    for seed in range(25):
        rules = random_game(seed, chance=True, size=5)
        game, brute = game_of(rules), BruteForce(rules)
        theirs = [index for index, state in enumerate(brute.turns) if brute.nodes[state].player != 0]
        for replies in product(*(brute.nodes[brute.turns[index]].moves for index in theirs)):
            plan = {brute.turns[index]: move for index, (move, _) in zip(theirs, replies, strict=True)}
            response = game.best_response(lambda position, plan=plan: plan[position._place.state], "p0")
            most = max(
                payoffs[rules.initial][0]
                for profile, payoffs in brute.results.items()
                if [profile[index] for index in theirs] == [state for _, state in replies]
            )
            assert tree_values(rules, 0)(rules.initial) == response.guarantee <= response.minimax <= most
            assert response.value == most
            gaps += response.minimax < most
    assert gaps


def test_best_responses(example):
    game = example("careless.tree")
    response = game.best_response("first")
    assert (response.value, response.minimax, response.move(game)) == (9, 2, "2")
    assert game.best_response("random").value == Fraction(9, 2)
    assert game.best_response(lambda _: {1: 0.1, 2: 0.9}).value == Fraction(29, 10)
    assert game.best_response(game.strategy(engine="python")).value == 2
    for bad in (lambda _: "7", lambda _: {1: 0.5}, lambda _: {1: "all"}, "best"):
        with pytest.raises(pysolve.InputError, match="opponent"):
            game.best_response(bad)


def test_the_native_engine_plays_and_values_moves():
    words = [
        "play",
        "mnk",
        "--engine",
        "native",
        "--after",
        "mark(1,1), mark(2,2), mark(1,2)",
        "--timeout",
        60,
    ]
    done = run(*words, stdin="values\nhint\nmark(3,3)\n")
    assert "mark(1,3)   0" in done.out and "mark(3,3)  -1" in done.out
    assert "hint: mark(1,3) (a draw with best play)" in done.out
    assert "x plays mark(1,3)" in done.out and "x wins" in done.out
