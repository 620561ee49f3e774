"""Any text is spelt alike by Python and Prolog, and pasted characters are read as meant or named."""

import json
import random
import re
import unicodedata
from collections import defaultdict

import pytest
from command_line import ask, run

import pysolve
from pysolve.formats.gambit import escaped
from pysolve.model.moves import find_move, notation, unquote

EFG = 'EFG 2 R "t" { "a" "b" }\np "" 1 1 "" { "♥" "♠" } 0\nt "" 1 "" { 1, -1 }\nt "" 2 "" { 0, 0 }\n'
GAME = """game g(N = 2)
players a, b
state n: 0..4 = N # it’s a pile
move m(k in 1..2) if k <= n: n := n - k
stuck loses
"""
GDL = """(role a) (init s) (legal a go) (<= (next t) (does a go)) (<= terminal (true t))
(<= (goal ?p 100) (role ?p) (true t))"""
NFG = 'NFG 1 R "" { "a" "b" } { 1 1 }\n1 -1\n'


def texts(seed, count):
    """Every category of Unicode is as likely as any other, and so is ASCII's punctuation."""
    rng, kinds = random.Random(seed), defaultdict(list)
    for code in [*range(1, 0x3100), *rng.sample(range(0x3100, 0x110000), 30_000)]:
        kinds[unicodedata.category(chr(code)), code < 0x100].append(chr(code))
    pools = [pool for (category, _), pool in kinds.items() if category != "Cs"] + ["ab", "+-*/\\.'\" "] * 5
    found = {"".join(rng.choice(rng.choice(pools)) for _ in range(rng.randint(1, 3))) for _ in range(count)}
    return sorted(text for text in found if not re.fullmatch(r"-?[0-9]+", text))


def one_choice(labels):
    moves = " ".join(f'"{escaped(label)}"' for label in labels)
    ends = "".join(f't "" {n} "" {{ {n}, {-n} }}\n' for n in range(1, len(labels) + 1))
    return f'EFG 2 R "" {{ "a" "b" }}\np "" 1 1 "" {{ {moves} }} 0\n{ends}'


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))])
def test_both_languages_spell_every_atom_alike(seed):
    labels = texts(seed, 3000 if seed else 600)
    codes = (f"word({json.dumps(list(map(ord, label)))})." for label in labels)
    rules = (
        "\n".join(codes)
        + "\ninitial(0).\nmove(0, M, 1) :- word(C), atom_codes(A, C),"
        + "(M = A ; M = f(A, [A]) ; M =.. [A, 1, 2, 3])."
    )
    with pysolve.loads(rules, "prolog") as game:
        theirs = set(game.moves())
    ours = {notation(move) for text in labels for move in (text, ("f", text, [text]), (text, 1, 2, 3))}
    # Prolog's lists, braces and operators have notations of their own.
    assert {move for move in ours ^ theirs if not move.isascii() or "\\x" in move} == set()
    assert [unquote(notation(label)) for label in labels] == labels
    with pysolve.loads(one_choice(labels), "efg") as game:
        assert [unquote(move) for move in game.moves()] == labels
        assert game.check().ok


def test_suits_as_labels_in_every_engine_and_in_an_older_certificate(tmp_path):
    (path := tmp_path / "suits.efg").write_text(EFG, encoding="utf-8")
    for engine in ("prolog", "python"):
        assert ask("solve", path, "--all-moves", "--engine", engine)["moves"] == {"♥": "1", "♠": "0"}
    run("prove", path, "-o", proof := tmp_path / "proof")
    older = re.sub(r'"(\\u266.)"', r'''"'\1'"''', proof.read_text())
    assert older != proof.read_text()
    proof.write_text(older)
    run("verify", path, proof)


@pytest.mark.parametrize("suffix", ["efg", "nfg"])
def test_exported_labels_are_those_that_gambit_takes_and_come_back_whole(suffix, tmp_path):
    labels = [" a", "a", "a ", "a  b", "a b", 'say "x"', "back\\", "<U+2665>", "♥", "é", "\n", *texts(5, 50)]
    labels = list(dict.fromkeys(labels))
    game = pysolve.loads(one_choice(labels).replace('"a" "b" }', '"Zoë" "b" }', 1), "efg")
    game.export(path := tmp_path / f"ü.{suffix}")
    written = re.findall(r'"([^"]*)"', path.read_text(encoding="ascii"))
    assert [
        label for label in written if not re.fullmatch(r"([!-~]+( [!-~]+)*)?", label) or "\\" in label
    ] == []
    again = pysolve.load(path)
    assert again.solve(engine="python").values == {"Zoë": len(labels), "b": -len(labels)}
    assert suffix == "nfg" or [unquote(move) for move in again.moves()] == labels


@pytest.mark.parametrize(
    "format, text, value",
    [
        ("tree", "“my root” = [[3, -12, 8], [-2, 4, 6], chance[1/2: -14, 1/2: 5.5]]", -2),
        ("tree", "‘a’ = [\u00a0[3,\u200b −4], [–5]]", -4),
        ("gdl", GDL.replace("<=", "⇐"), 100),
        ("gdl", GDL.replace("(true t)", "(true t\u200b) \u200b").replace(" (", "\u00a0("), 100),
    ],
)
def test_read_as_meant(format, text, value):
    result = pysolve.loads(text, format).solve(engine="python")
    assert (result.value, result.warnings) == (value, [])


@pytest.mark.parametrize(
    "format, text, plain, pasted",
    [
        *(("game", GAME, "n - k", f"n {dash} k") for dash in "−–—‐"),
        ("game", GAME, "<=", "≤"),
        ("game", GAME, "1..2", "1…2"),
        ("game", GAME, ":=", "≔"),
        ("game", GAME, "a, b", "a， b"),
        ("game", GAME, "stuck", "stu\u00adck"),
        ("game", GAME, "N = 2", "N = ２"),
        ("tree", "chance[1/2: 1, 1/2: -2]", "1/2: 1", "½: 1"),
        ("tree", "[1, -2]", "-", "—"),
        ("tree", "[1, -2]", "[", "［"),
        ("efg", EFG, '"t"', "“t”"),
        ("efg", EFG, '"a"', '"a”'),
        ("efg", EFG, "-1", "–1"),
        ("nfg", NFG, "-1", "\u200b-1"),
        ("gdl", GDL, "(role ?p)", "(role ？p)"),
        ("gdl", "role(a)\nterminal :- ~true(s)", ":- ~", ":- ∼"),
    ],
)
def test_named_in_the_hint(format, text, plain, pasted):
    odd = next(character for character in pasted if not character.isascii())
    with pytest.raises(pysolve.InputError) as error:
        pysolve.loads(text.replace(plain, pasted, 1), format)
    assert unicodedata.name(odd).lower() in error.value.hint


def test_a_name_in_gdl_with_a_pasted_character_is_a_warning():
    assert "en dash" in pysolve.loads(GDL + "(x–1 a)", "gdl").solve().warnings[0]


def test_typed_moves_and_options():
    legal = [notation(move) for move in [("go", -1), "Big one", "é", "a-b", "a–b", "it's"]]
    typed = ["go（−１）", "“Big\u00a0one”", "e\u0301\u200b", "a-b", "a–b", "it’s"]
    assert [find_move(text, legal) for text in typed] == legal
    assert ask("solve", "nim", "–p", "HEAPS=[2,2]", "—engine", "python")["outcome"] == "loss"
    assert "minus sign" in run("solve", "nim", "--after", "take(−1,1)", status=2).err
    assert "minus sign" in run("solve", "nim", "-p", "HEAPS=[3−1]", status=2).err
