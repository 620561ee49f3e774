"""The core as a library: a pack, whose exports read the calling module's rules."""

import shutil
import subprocess
import tomllib

import pytest
from command_line import ROOT

from pysolve.bridge.installation import find_prolog

CORE = ":- use_module(library(games)).\n"
CONVENTIONS = ":- use_module(library(adapters/conventions)).\n"


def take(most):
    """Take from 1 to `most` chips: the multiples of most + 1 are lost."""
    return f"move(N, K, M) :- between(1, {most}, K), M is N - K, M >= 0.\n"


def swipl(folder, goal):
    command = [find_prolog().executable, "-q", "-f", "none", "--no-packs", "-g", goal, "-t", "halt"]
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=60, cwd=folder)
    return done.stdout + done.stderr


@pytest.fixture
def ask(tmp_path):
    """What a goal prints, after files are loaded: `main` into `user`, and the others as modules."""

    def printed(goal, main="", **modules):
        (tmp_path / "main.pl").write_text(main)
        for name, text in modules.items():
            head = "" if text.startswith(":- module") else f":- module({name}, []).\n{CORE}"
            (tmp_path / f"{name}.pl").write_text(head + text)
        files = ", ".join(["main", *modules])
        return swipl(tmp_path, f"pack_attach('{ROOT}', []), consult([{files}]), {goal}")

    return printed


def lost(module, call="lose(N)"):
    return f"\\+ \\+ (findall(N, (between(1, 8, N), {module}:({call})), Lost), print(Lost))"


def test_the_pack_installs_from_a_folder(tmp_path):
    shutil.copytree(ROOT / "prolog", tmp_path / "source/prolog")
    shutil.copy(ROOT / "pack.pl", tmp_path / "source")
    (tmp_path / "packs").mkdir()
    place = f"package_directory('{tmp_path}/packs'), pack_directory('{tmp_path}/packs')"
    options = f"[{place}, interactive(false), inquiry(false), register(false)]"
    offline = "use_module(library(prolog_pack)), set_setting(prolog_pack:server, '')"
    swipl(tmp_path, f"{offline}, pack_install('{(tmp_path / 'source').as_uri()}', {options})")
    shutil.rmtree(tmp_path / "source")
    (tmp_path / "rules.pl").write_text(CORE + take(2))
    goal = f"attach_packs(packs), consult(rules), {lost('user')}, pack_property(games, version(V)), write(V)"
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert swipl(tmp_path, goal) == f"[3,6]{version}"


EXPORTS = {
    "member(X, [4, 5]), win(X)": "5",
    "member(X, [3, 4]), lose(X)": "4",
    "( draw(3) -> X = yes ; X = no )": "no",
    "value(4, first, X)": "-1",
    "value_bounds(4, second, X, X)": "1",
    "best_move(7, X)": "3",
    "proof_tree(3, win(first, play(3, X, _)))": "3",
    "nim_value(7, X)": "3",
    "minimax(7, X, 1)": "3",
    "alphabeta(7, X, 1)": "3",
    "alphabeta(7, X, 1, [cutoff(strict)])": "3",
    "maxn(7, X, [1, -1])": "3",
    "clairvoyant(7, X, 1)": "3",
}
# Any one of these would change the answers, if it were inherited.
OTHER_GAME = take(2) + "players([a, b]). ending(3, draw). stuck(draws). to_move(_, a). view(_, _, nothing).\n"


def test_every_export_reads_the_calling_module_alone(ask):
    clauses = "".join(f"go :- {goal}, write(X), nl.\n" for goal in EXPORTS)
    printed = ask("forall(mine:go, true)", OTHER_GAME, mine=take(3) + clauses)
    assert printed.splitlines() == list(EXPORTS.values())


def test_the_short_form_of_move_is_not_hidden_by_the_long_one_in_user(ask):
    assert ask(lost("mine"), take(2), mine="move(N, M) :- between(1, 3, K), M is N - K, M >= 0.") == "[4,8]"


def test_a_predicate_of_user_that_a_module_has_called_is_still_not_its_rule(ask):
    mine = take(3) + "peek :- ending(_, _)."
    assert ask(f"mine:peek, {lost('mine')}", OTHER_GAME, mine=mine) == "[4,8]"


def test_a_module_without_rules_asks_about_user(ask):
    assert ask(f"helper:peek, {lost('helper')}", take(2), helper="peek :- move(1, _, _).") == "[3,6]"


def test_endings_without_moves_do_not_borrow_a_game(ask):
    assert "the rules define no move/3" in ask("mine:lose(3)", take(2), mine="ending(0, draw).")


def test_imported_rules_with_additions_of_ones_own(ask):
    rules = f":- module(rules, [move/3]).\n{take(2)}"
    load = ":- use_module(rules).\n"
    goal = f"{lost('plain')}, {lost('misere')}"
    assert ask(goal, rules=rules, plain=load, misere=load + "stuck(wins).") == "[3,6][1,4,7]"


def test_a_state_with_a_colon_names_no_module(ask):
    assert ask("mine:(best_move(a:b, X), write(X))", mine="move(a:b, go, c:d).") == "go"


def test_two_games_in_turn(ask):
    goal = "forall((between(3, 4, N), member(M, [two, three])), (M:value(N, first, V), print(V)))"
    assert ask(goal, two=take(2), three=take(3)) == "-111-1"


def test_another_game_between_two_answers(ask):
    goal = "forall(two:value(3, P, V), (three:value(3, P, W), print(P:V/W), nl))"
    assert ask(goal, two=take(2), three=take(3)) == "first: -1/1\nsecond:1/ -1\n"


@pytest.mark.parametrize("call", ["lose(N)", "value(N, first, -1)", "nim_value(N, 0)", "alphabeta(N, _, -1)"])
def test_rules_that_ask_about_another_game(ask, call):
    # Of 1 to 5, the inner game is won at 1, 2, 4 and 5. Taking those, the multiples of 3 are lost.
    outer = "move(N, K, M) :- between(1, 5, K), inner:value(K, first, 1), M is N - K, M >= 0."
    inner = "players([first, other]).\n" + take(2)
    assert ask(lost("outer", call), inner=inner, outer=outer) == "[3,6]"


def test_a_qualified_call_answers_while_there_is_one_game(ask):
    assert ask(lost("games"), CORE + take(2), helper="") == "[3,6]"
    assert ask(lost("games"), mine=take(3)) == "[4,8]"


def test_a_qualified_call_is_refused_between_two_games(ask):
    assert "hides which game is meant: [mine,user]" in ask("games:lose(4)", take(2), mine=take(3))
    assert ask(lost("user", "@(games:lose(N), mine)"), take(2), mine=take(3)) == "[4,8]"


def tree(value):
    return f"{CONVENTIONS}moves(a, [b]). staticval(b, {value}). max_to_move(a).\n"


def test_a_convention_belongs_to_its_module(ask):
    goal = f"use_convention, {lost('mine')}, value(a, max, V), print(V)"
    assert ask(goal, CORE + tree(5), mine=take(3)) == "[4,8]5"
    goal = f"mine:use_convention, {lost('user')}, mine:value(a, max, V), print(V)"
    assert ask(goal, CORE + take(3), mine=tree(7)) == "[4,8]7"


def test_one_convention_at_a_time(ask):
    goal = "one:use_convention, two:use_convention, two:value(a, max, V), print(V), one:value(a, max, _)"
    printed = ask(goal, one=tree(1), two=tree(2))
    assert printed.startswith("2") and "call use_convention there again" in printed


def test_a_helper_adopts_the_convention_of_user(ask):
    assert ask("helper:use_convention, value(a, max, V), print(V)", CORE + tree(5), helper=CONVENTIONS) == "5"


def test_a_convention_inherits_nothing_from_user(ask):
    goal = "mine:use_convention, mine:value(a, max, V), print(V)"
    assert ask(goal, "terminal(a). move(a, c). utility(_, 0).", mine=tree(7)) == "7"


def test_the_module_in_the_manual(ask):
    text = (ROOT / "docs/prolog-rules.md").read_text().split('title="three.pl"\n')[1].split("```")[0]
    assert ask("findall(N, lost(N), Lost), print(Lost)", take(2), three=text) == "[4,8,12]"


def test_an_import_under_another_name(ask):
    mine = ":- module(mine, []).\n:- use_module(library(games), [lose/1 as lost]).\n" + take(3)
    assert ask(lost("mine", "lost(N)"), mine=mine) == "[4,8]"
    assert "hides which game is meant" in ask("mine:lost(4)", take(2), mine=mine)
