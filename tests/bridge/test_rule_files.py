"""Prolog files as people write and save them, right and wrong."""

import pytest
from command_line import EXAMPLES, ask, refusal, run
from rule_files import saved

GRUNDY = (EXAMPLES / "grundy.pl").read_text()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("it's $HOME \\ é/jeu.PL", GRUNDY.replace("\n", "\r\n").encode("utf-8-sig")),
        ("notepad.pl.txt", GRUNDY.encode("utf-16")),
        ("latin1.pro", ("% montão\n" + GRUNDY).replace("\n", "\r").encode("latin-1")),
        ("script.pl", "#!/usr/bin/env swipl\n:- encoding(utf8).\n" + GRUNDY),
        ("own_names.pl", GRUNDY + "win(_).\nminimax(_, _, 9).\nmember(_, _) :- fail.\nnode(_, _).\n"),
        ("module.pl", ":- module(heaps, [initial/1]).\n" + GRUNDY),
        ("chatty.pl", GRUNDY.replace("B is H - A,", "B is H - A, writeln(B), writeln(user_error, B),")),
        ("flags.pl", ":- set_prolog_flag(double_quotes, codes).\n:- op(700, xfx, split).\n" + GRUNDY),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_same_result_as_a_clean_file(name, content, tmp_path):
    answer = ask("solve", saved(tmp_path, content, name), "--all-moves")
    assert answer["moves"] == {"split(7,1)": "-1", "split(7,2)": "-1", "split(7,3)": "-1"}


def test_a_start_up_goal_is_not_run_and_warnings_are_passed_on(tmp_path):
    extra = "play :- read(Move), play.\n:- initialization(play).\nto_moves(_, second).\n"
    done = run("solve", saved(tmp_path, GRUNDY + extra))
    assert done.out.startswith("first loses")
    assert all(words in done.err for words in ("play was not run", "Singleton", "did you mean to_move/2"))


def test_a_goal_that_fills_the_database_is_run(tmp_path):
    rules = ":- dynamic move/3.\ninitial(a).\nfill :- assertz(move(a, go, b)).\n:- initialization(fill).\n"
    assert ask("solve", saved(tmp_path, rules))["outcome"] == "win"


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        ("move(N, a, M) :- N > 0 M is N - 1.\n", ["g.pl:2:2", "syntax error", "^"]),
        ("smaller(_, _).\nmove(N, a, M) :- smaler(N, M).\n", ["g.pl:3", "smaler/2", "mean smaller/2"]),
        ("", ["no move/3"]),
        ("move(a, go, b).\nendings(b, draw).\n", ["g.pl:3", "endings/2"]),
        ("move(a, go, b).\nending(c, draw).\n", ["dead end", "reached by: go"]),
        ("chance(a, h, 1/2, b).\nchance(a, t, 1/3, c).\n", ["g.pl:2", "5/6"]),
        ("move(a, go, b).\nending(z, draw).\nending(b, win(nobody)).\n", ["g.pl:4", "nobody"]),
        ("move(a, go, b).\nending(b, payoffs([1])).\n", ["must list 2 numbers"]),
        ("move(a, go, b).\nmove(b, on, c) :- halt.\n", ["g.pl:3", "halt"]),
        ("move(a, go, b).\nmove(b, on, C) :- f(C).\nf(C) :- C is b + 1.\n", ["g.pl:4", "reached by: go"]),
        ("move(a, go, b) :- throw(oops).\n", ["g.pl:2", "threw oops"]),
        ("move(a, go, b) :- read(Answer), Answer == y.\n", ["read input"]),
        ("move(a, go, b) :- abort.\n", ["g.pl:2", "abort"]),
        ("move(a, go, X) :- X = f(X).\n", ["g.pl:2", "cyclic"]),
        ("move(a, go, f(X)) :- dif(X, 1).\n", ["g.pl:2", "constraint"]),
        ("players([1, '1']).\nmove(a, go, b).\n", ["g.pl:2", "different names"]),
        ("move(a, _, b).\n", ["unbound"]),
        ("move(a, go, b).\ninitial(b).\n", ["more than one"]),
        ("move(a, go, b).\n:- halt.\n", ["halt"]),
        ("move(a, go, b).\n:- include(missing).\n", ["g.pl:3", "missing"]),
        ("move(a, go, b).\nlength(_, 1).\n", ["g.pl:3", "length/2"]),
    ],
)
def test_bad_rules_are_named(rules, named, tmp_path):
    message = refusal("solve", saved(tmp_path, f"initial(a).\n{rules}"))
    assert all(words in message for words in named), message


@pytest.mark.parametrize("engine", ["prolog", "python"])
def test_a_fault_below_a_later_position_names_the_whole_play(engine, tmp_path):
    rules = saved(tmp_path, "initial(a).\nmove(a, b).\nmove(b, c).\nmove(c, d).\nending(z, draw).\n")
    assert "reached by: b, c, d\n" in refusal("solve", rules, "--after", "b", "--engine", engine)


@pytest.mark.parametrize("engine", ["prolog", "python"])
def test_unbound_cells_and_odd_move_names(engine, tmp_path):
    rules = """initial([_, _, _]).
move(Cells, Name, Cells) :-
    nth1(N, Cells, Cell), var(Cell), Cell = x, nth1(N, ['Take 1', 1-2, mod(1,2)], Name).
"""
    answer = ask("solve", saved(tmp_path, rules), "--after", "Take 1", "--all-moves", "--engine", engine)
    assert answer["moves"] == {"1-2": "-1", "mod(1,2)": "-1"}
