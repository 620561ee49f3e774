"""The file for the slides stands alone, and agrees with the core."""

import random
import subprocess

from command_line import EXAMPLES, ROOT

from pysolve.bridge.installation import find_prolog

SLIDES = EXAMPLES / "slides/search.pl"
JUDGE = """
judge(Module, State) :-
    forall(member(Search, [minimax, alphabeta]),
           ( Ours =.. [Search, State, Move, Value], Core =.. [Search, State, Wanted, Worth],
             Module:Ours, @(games:Core, Module),
             ( Move == Wanted, Value =:= Worth -> writeln(same) ; writeln(Module:Ours-Core) ) )),
    (   current_predicate(Module:ending/2)
    ->  true
    ;   forall(member(Goal, [win(State), lose(State)]),
               ( ( Module:Goal -> @(games:Goal, Module) ; \\+ @(games:Goal, Module) ) -> writeln(same)
               ; writeln(Module:Goal) ))
    ).
"""
ENDINGS = ["win(first)", "win(second)", "lose(first)", "draw", "payoffs([3, -3])", "payoffs([-2, 2])"]


def swipl(*arguments):
    command = [find_prolog().executable, "-q", "-f", "none", "--on-warning=status", "-t", "halt", *arguments]
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=100)
    assert done.returncode == 0, done.stderr
    return done


def game(rng, with_endings):
    moves = [
        f"move({state}, m{number}, {rng.randrange(state + 1, 10)})."
        for state in range(7)
        for number in range(rng.randint(state == 0, 3))
    ]
    endings = [f"ending({state}, {rng.choice(ENDINGS)})." for state in (5, 8, 9)] + ["stuck(loses)."]
    return "\n".join(moves + endings * with_endings)


def test_the_searches_agree_with_the_core_on_random_games(tmp_path):
    rng, names = random.Random(0), [f"g{number}" for number in range(40)]
    for number, name in enumerate(names):
        text = f":- module({name}, []).\n{SLIDES.read_text()}\n{game(rng, number % 2)}\n"
        (tmp_path / f"{name}.pl").write_text(text)
    loads = "".join(f":- use_module({name}).\n" for name in names)
    (tmp_path / "judge.pl").write_text(
        f":- use_module('{ROOT.as_posix()}/prolog/games', []).\n{loads}{JUDGE}"
    )
    goal = f"forall(( member(M, [{', '.join(names)}]), between(0, 5, S) ), judge(M, S))"
    assert swipl("-g", goal, tmp_path / "judge.pl").stdout.splitlines() == ["same"] * (40 * 6 * 3)


def test_a_trace_is_as_short_as_the_textbooks(tmp_path):
    def traced(rules):
        goal = "leash(-all), ignore(win([3])), trace, ignore(win([3])), notrace"
        return len(swipl("-g", goal, rules, EXAMPLES / "grundy.pl").stderr.splitlines())

    (tmp_path / "textbook.pl").write_text("win(S) :- move(S, _, T), \\+ win(T).\n")
    assert 20 < traced(SLIDES) == traced(tmp_path / "textbook.pl") < 50


def test_it_is_about_thirty_lines():
    assert sum(line[:1] not in ("", "%") for line in SLIDES.read_text().splitlines()) <= 30
