"""The integer form against the interpreter, without any engine."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from back_ends import define
from compiled_games import example, random_game
from integer_form import assert_faithful
from random_boards import random_board

from pysolve.compiled.form.compiler import compile_game
from pysolve.compiled.form.dag import Unsupported
from pysolve.compiled.form.program import terms_of
from pysolve.compiled.form.turns import cost

HEAD = "game g\nplayers a, b\n"
SPELLINGS = sorted(path.stem for path in (Path(__file__).parent / "games").glob("four_*.game"))


def test_generated_programs():
    kinds = Counter()
    for seed in range(16):
        definition = define(random_game(seed))
        with suppress(Unsupported):
            kinds += assert_faithful(definition.rules, compile_game(definition.typed, steps=15_000), plays=4)
    assert kinds["turn"] > 20 and kinds["error"] + kinds["trouble ahead"] > 0


def test_generated_boards():
    kinds = Counter()
    for seed in range(100, 130):
        definition = define(random_board(seed))
        kinds += assert_faithful(definition.rules, compile_game(definition.typed), plays=3)
    assert min(kinds[kind] for kind in ("turn", "win", "blocked", "stuck")) > 10


@pytest.mark.parametrize(
    "name, params",
    [
        ("connect_four", {"W": 9, "H": 8}),
        ("mnk", {"M": 8, "N": 8, "K": 4}),
        ("hex", {"N": 8}),
        ("breakthrough", {"W": 3, "H": 5}),
        ("kalah", {"PITS": 4, "SEEDS": 4}),
        ("reversi", {}),
        ("dots_and_boxes", {}),
        ("kayles", {}),
        ("nim", {"HEAPS": "[100, 200, 300, 300, 1]"}),
        ("wythoff", {}),
    ],
)
def test_examples_also_when_wider_than_a_word(name, params):
    definition = example(name, **params)
    assert assert_faithful(definition.rules, compile_game(definition.typed), plays=1)["turn"] > 2


@pytest.mark.parametrize(
    "rules",
    [
        # Rounding down, with either sign and a divisor that may be zero.
        "state n: -9..9 = 7\nstate d: -3..3 = 2\nmove m(k in -3..3):\n"
        "    n := n // d - n % d + k\n    d := k\nstuck loses",
        # Products that pass the language's limit.
        "state n: 0..1000000000000000000 = 1000\nmove m(k in 1..3): n := n * n // k\nstuck loses",
        # Too many arguments to write each move out.
        "let C = grid(3, 2)\nstate s: set of C = C\n"
        "move m(x in s, y in s, z in s) if x < y and y < z: s -= {x, y, z}\nstuck loses",
        "state n: 0..500 = 30\nmove m(k in 1..n, j in 0..k) if j * j == k: n -= k\nstuck wins",
        # Elements too various to list, in a set that is gone through in order.
        "state x: 0..999 = 5\nstate y: 0..999 = 900\nmove m(k in {x, y, 7}) if k > 0:\n"
        "    for e in {x, y, k}: x := (3 * x + e) % 1000\n    y := count({x, y, k}) + y // 2\nstuck loses",
    ],
)
def test_rules_that_need_arithmetic_and_loops(rules, monkeypatch):
    monkeypatch.setattr("pysolve.compiled.form.grounding._MOST_CASES", 100)
    definition = define(f"{HEAD}{rules}\n")
    assert assert_faithful(definition.rules, compile_game(definition.typed), plays=2).total() > 1


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_connect_four_compiles_alike_however_it_is_spelt(spelling):
    def size(program):
        return cost(*(term for block in program.turns[0] for step in block for term in terms_of(step)))

    definition = example(spelling, W=5, H=4)
    program, model = compile_game(definition.typed), compile_game(example("connect_four", W=5, H=4).typed)
    assert assert_faithful(definition.rules, program)["blocked"]
    assert size(program) < 2.5 * size(model)
    assert len(program.images) == 1 and not program.assumes_symmetry


@pytest.mark.parametrize(
    "board, put, has",
    [
        ("b[1..4, 1..5]: 0..2 = 0", "b[h[x], x + 1] := kind(me)", "b[j, i] == kind(p)"),
        ("b[Cell]: 0..2 = 0", "b[(x + 1, h[x])] := kind(me)", "b[(i, j)] == kind(p)"),
        ("b[Player]: set of 1..20 = {}", "b[me] |= {4 * x + h[x]}", "4 * (i - 1) + j in b[p]"),
    ],
    ids=["rows first", "heights from 0", "numbered squares"],
)
def test_the_mirror_is_found_beside_heights(board, put, has):
    definition = define(
        "game g\nplayers one, two\nlet Cell = grid(5, 4)\nlet Step = {(1, 0), (0, 1), (1, 1), (1, -1)}\n"
        "let Line = {{c + i * d for i in 0..3} for c in Cell, d in Step if c + 3 * d in Cell}\n"
        f"state {board}\nstate h[0..4]: 0..4 = 0\ndef kind(p) = if p == one then 1 else 2\n"
        f"move drop(x in 0..4) if h[x] < 4:\n    h[x] += 1\n    {put}\n"
        f"win(p) if any(all({has} for (i, j) in line) for line in Line)\nstuck draws\n"
    )
    program = compile_game(definition.typed)
    assert len(program.images) == 1 and not program.assumes_symmetry
    assert assert_faithful(definition.rules, program, plays=1)["turn"]


@pytest.mark.parametrize(
    "name, params, images",
    [("domineering", {}, 3), ("clobber", {"W": 3, "H": 3}, 7), ("chomp", {}, 0), ("chomp", {"W": 3}, 1)],
)
def test_only_true_reflections_are_derived(name, params, images):
    program = compile_game(example(name, **params).typed)
    assert (len(program.images), program.assumes_symmetry) == (images, False)
