"""Files as people save them, options, positions as text, and the exported program."""

import subprocess
import unicodedata

import pytest
from back_ends import define
from command_line import EXAMPLES, ROOT, run
from lark import Lark
from lark.parsers.lalr_analysis import LALR_Analyzer

import pysolve
from pysolve.bridge.installation import find_prolog
from pysolve.model.errors import InputError, NotApplicable
from pysolve.model.rules import successors

KALAH = (EXAMPLES / "kalah.game").read_text()
MNK = (EXAMPLES / "mnk.game").read_text()
SMALL = {"PITS": 2, "SEEDS": 4}


def test_the_grammar_has_no_conflicts():
    def analyse(grammar):
        parser = Lark(grammar, parser="lalr", lexer="basic", start=["start", "option"])
        LALR_Analyzer(parser.parser.parser_conf, strict=True).compute_lalr()

    grammar = (ROOT / "grammars" / "game.lark").read_text()
    analyse(grammar)
    with pytest.raises(Exception, match="Shift/Reduce conflict"):
        analyse(grammar + '\n%extend atom: atom "+" atom\n')


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("    ", "\t"),
        lambda text: text.replace("        ", "\t"),
        lambda text: text.replace("    ", "\u00a0\u00a0"),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n\n" + text.replace("\n", "  \n \t\n   # note\n").rstrip(),
        lambda text: text.replace("\n", "\n      "),
        lambda text: text.replace("(i - k)", "(i\n- # over two lines\n\tk)"),
        lambda text: text.replace("hand", "mäin").replace("mäin", unicodedata.normalize("NFD", "mäin"), 1),
    ],
    ids=["tabs", "mixed", "no-break", "windows", "blanks", "indented", "brackets", "accents"],
)
def test_files_as_people_save_them(change):
    assert pysolve.loads(change(KALAH), params=SMALL).solve(engine="python").value == -10


@pytest.mark.parametrize("heaps", ["[1, 2 + 3]", [5, 1], "[n for n in {1, 5}]"])
def test_a_parameter_is_text_or_a_python_value(heaps):
    rules = define((EXAMPLES / "nim.game").read_text(), params={"HEAPS": heaps}).rules
    assert rules.show(rules.initial) == "heaps = [1, 5]\nturn = first"


@pytest.mark.parametrize(
    "changes",
    [
        {"marks[x]": "{(1, 1), (2, 2)}", "marks[o]": {(3, 1)}},
        {"marks": {"x": {(1, 1), (2, 2)}, "o": {(3, 1)}}},
        {"marks": "{(i, i) for i in 1..2}", "marks[next(x)]": "{(M, 1)}"},
    ],
)
def test_the_start_can_be_set(changes):
    rules = define(MNK, set=changes, turn="o").rules
    assert rules.show(rules.initial) == "3 . . .\n2 . x .\n1 x . o\n  1 2 3\nturn = o"
    assert rules.board(rules.initial) == [["", "", ""], ["", "x", ""], ["x", "", "o"]]


def test_a_start_may_use_the_names_of_its_axes():
    rules = define(KALAH, params=SMALL, set={"seeds": "i", "seeds[north, 0]": 7}).rules
    assert (
        rules.show(rules.initial)
        == "seeds[south, 0..2] = 0, 1, 2\nseeds[north, 0..2] = 7, 1, 2\nturn = south"
    )
    assert rules.board(rules.initial) is None


@pytest.mark.parametrize(
    "setup, words",
    [
        ({"params": {"Q": 1}}, "its parameters are M, N, K"),
        ({"params": {"M": "{1}"}}, "-p M:1:1: M must be a number"),
        ({"params": {"M": "3 +"}}, "-p M:1:4: expected a value"),
        ({"params": {"M": ""}}, "-p M:1:1: expected a value"),
        ({"params": {"M": "3\nstuck wins"}}, "-p M:2:1"),
        ({"params": {"M": 2.5}}, "2.5 is not a value"),
        ({"set": {"mark": "{}"}}, "did you mean marks?"),
        ({"set": {"marks[x]": "{(4, 4)}"}}, r"marks\[x\] would hold \(4, 4\)"),
        ({"set": {"marks[x]": "marks[o]"}}, "must be constant"),
        ({"turn": "z"}, "the players are x, o"),
    ],
)
def test_a_bad_option_is_named(setup, words):
    with pytest.raises(InputError, match=words):
        define(MNK, **setup)


def test_a_prolog_state_does_not_apply():
    with pytest.raises(NotApplicable, match="--state"):
        define(MNK, state="[]")


def test_an_indexed_grid_is_a_board_too():
    rules = define("""game g
players a, b
enum Piece = none, knight, king
state at: grid(2, 2) = (2, 1)
state piece[c in grid(2, 2)]: Piece = if c == (1, 2) then king else none
state n: 0..1 = 0
""").rules
    assert rules.show(rules.initial).split("\n") == [
        "2 K .",
        "1 . a",
        "  1 2",
        "a = at, k = knight, K = king",
        "n = 0",
        "turn = a",
    ]


def test_a_variable_that_a_symmetry_misses_gets_a_warning():
    (warning,) = define(MNK + "state last: set of grid(M, N) = {}\n").warnings
    assert "symmetries leave last alone" in warning


def test_idle_rules_and_clashing_endings_are_found():
    rules = define("""game g
players a, b
state n: 0..2 = 1
move down if n == 1: n := 0
move up if n == 0: n := 2
win(p) if n == 0 and p == a
draw if n == 0
""").rules
    end = successors(rules.node(rules.initial))[0][1]
    assert rules.unused([rules.initial, end]) == [
        "g.game:5:1: the move up never fires",
        "g.game:7:1: this `draw` never fires",
    ]
    assert "`win` and the `draw` on line 7" in rules.conflict(end)
    assert rules.conflict(rules.initial) is None


def test_the_exported_program_needs_only_prolog(tmp_path):
    source, exported = tmp_path / "kalah.game", tmp_path / "kalah.pl"
    source.write_text(KALAH.replace("south", "Süd"), encoding="utf-8")
    run("export", source, "-p", "PITS=3", "-o", exported)
    goal = "initial(S), forall(move(S, M, _), (print(M), nl)), list_undefined"
    command = [find_prolog().executable, "-q", "-g", goal, "-t", "halt", exported]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, env={"LC_ALL": "C"})
    assert (done.stdout, done.stderr) == ("sow(1)\nsow(2)\nsow(3)\n", "")
    assert "% move sow(i in Pit) if seeds[me, i] > 0:" in exported.read_text(encoding="utf-8")
