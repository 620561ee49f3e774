"""Prolog files that load their neighbours, or start to play when loaded."""

import pytest
from command_line import ask, refusal, run

TAKE = "move(N, K, M) :- step(K), M is N - K, M >= 0.\ninitial(3).\n"
NEIGHBOUR = ":- encoding(utf8).\n% pão\nstep(1).\nname(é).\n"


def saved(folder, **files):
    for name, content in files.items():
        (folder / f"{name}.pl").write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / "g.pl"


@pytest.mark.parametrize(
    ("load", "content"),
    [
        ("[n]", NEIGHBOUR.replace("\n", "\r").encode("latin-1")),
        ("include(n)", NEIGHBOUR.replace("\n", "\r\n").encode("utf-16")),
        ("ensure_loaded('n.pl')", NEIGHBOUR.encode("utf-16-be")),
        ("consult(n)", (NEIGHBOUR + ":- ensure_loaded(g).\n\x1a").encode("utf-8-sig")),
    ],
    ids=["latin-1", "utf-16", "unmarked", "utf-8"],
)
def test_a_neighbour_may_be_in_any_encoding(load, content, tmp_path):
    done = run("query", saved(tmp_path, g=f"{TAKE}:- {load}.\n", n=content), "name(é), move(3, K, _)")
    assert "K = 1" in done.out and not done.err


def test_an_error_in_a_neighbour_names_the_neighbour(tmp_path):
    assert "n.pl:2" in refusal("solve", saved(tmp_path, g=f":- [n].\n{TAKE}", n="step(1).\rstep(a b).\r"))


def test_a_neighbour_may_not_replace_the_rules(tmp_path):
    message = refusal("solve", saved(tmp_path, g=f"{TAKE}step(1).\n:- [n].\n", n="\nstep(2).\n"))
    assert "n.pl:2" in message and "step/1" in message


def test_the_rules_may_replace_a_neighbours_and_other_clashes_are_warnings(tmp_path):
    rules = saved(tmp_path, g=f":- [n].\n{TAKE}step(1).\nhelp.\n:- [m].\n", n="step(2).\n", m="help.\n")
    assert ask("solve", rules)["line"] == ["1", "1", "1"]


def test_endings_in_another_module_are_not_ignored(tmp_path):
    rules = saved(tmp_path, g=f":- use_module(n).\n{TAKE}step(1).\n", n=":- module(n, []).\ngame_over(1).\n")
    assert "n.pl:2" in refusal("solve", rules)


@pytest.mark.parametrize(
    "start",
    [
        "step(1).\nwatch :- writeln(thinking), watch.\n:- watch.",
        "step(1).\nplay :- read(_), play.\n?- play, halt.",
        ":- dynamic step/1.\nmain :- write(hello), assertz(step(1)), read(_).\n:- main.",
        ":- dynamic step/1.\n:- initialization(main, main).\nmain :- f, get_char(_).\nf :- assertz(step(1)).",
    ],
    ids=["self-play", "query", "directive", "main"],
)
def test_a_game_that_starts_on_load_is_set_up_but_not_played(start, tmp_path):
    done = run("solve", saved(tmp_path, g=f"{TAKE}{start}\n"), "--timeout", 20)
    assert done.out.startswith("first wins") and "was not run" in done.err


@pytest.mark.parametrize(
    ("start", "named"),
    [
        ("main :- read(K), assertz(step(K)).", "sets step/1"),
        ("main :- assertz(step(1)), fail.", "failed"),
        ("main :- assertz(step(1)), K is one, assertz(step(K)).", "one/0"),
    ],
)
def test_rules_that_are_left_half_built_are_refused(start, named, tmp_path):
    message = refusal(
        "solve", saved(tmp_path, g=f"{TAKE}:- dynamic step/1.\n:- initialization(main).\n{start}\n")
    )
    assert "g.pl:4" in message and named in message


def test_a_module_may_call_what_the_main_file_defines(tmp_path):
    rules = saved(
        tmp_path, g=":- use_module(n).\nstep(1).\n", n=f":- module(n, [move/3, initial/1]).\n{TAKE}"
    )
    assert ask("solve", rules)["line"] == ["1", "1", "1"]


@pytest.mark.parametrize(
    "step", ["random_between(1, 2, K)", "K is random(2) + 1", "( maybe -> K = 1 ; K = 2 )"], ids=range(3)
)
def test_rules_that_throw_dice_prove_nothing(step, tmp_path):
    rules = saved(tmp_path, g=f"{TAKE.replace('(3)', '(9)')}step(K) :- {step}.\n")
    assert "with chance/4" in refusal("solve", rules)


def test_noise_in_a_textbook_value_proves_nothing(tmp_path):
    rules = "initial(9). max_to_move(_). moves(N, [M]) :- N > 0, M is N - 1. staticval(_, V) :- random(V)."
    assert "staticval/2 calls random/1" in refusal("solve", saved(tmp_path, g=rules))


def test_shuffled_moves_and_a_random_start_are_warnings(tmp_path):
    rules = TAKE.replace("initial(3)", "initial(N) :- random_member(N, [4, 5])")
    done = run(
        "solve", saved(tmp_path, g=f"{rules}step(K) :- random_permutation([1, 2], Ks), member(K, Ks).")
    )
    assert done.out.startswith("first wins") and "order of moves" in done.err and "one start" in done.err
