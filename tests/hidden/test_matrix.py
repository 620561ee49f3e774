"""The normal form and its equilibria."""

import random
from fractions import Fraction
from itertools import product

import nashpy
import numpy
import pytest
from command_line import ask, refusal, run
from hidden_games import as_efg, expected, full_strategies, random_tree, sets_of

import pysolve
from pysolve.hidden import equilibria


def bimatrix(first, second):
    cells = " ".join(f"{a} {b}" for a, b in zip(first.T.flat, second.T.flat, strict=True))
    return pysolve.loads(
        f'NFG 1 R "" {{ "A" "B" }} {{ {len(first)} {len(first.T)} }} {cells}', "nfg"
    ).matrix()


def vectors(table):
    return [
        tuple(tuple(found.strategies[p].get(s, 0) for s in table.strategies[p]) for p in table.players)
        for found in table.pure_equilibria + table.mixed_equilibria
    ]


def is_equilibrium(first, second, x, y):
    x, y = numpy.array(x, dtype=object), numpy.array(y, dtype=object)
    return max(first @ y) == x @ first @ y and max(x @ second) == x @ second @ y


def binary_tree(height):
    return "0" if height == 0 else f"[{binary_tree(height - 1)}, {binary_tree(height - 1)}]"


def test_kuhn_poker():
    answer = ask("matrix", "kuhn_poker")
    assert (answer["shape"], answer["pure_equilibria"], answer["complete"]) == ([27, 64], [], False)
    assert {found["payoffs"]["ann"] for found in answer["mixed_equilibria"]} == {"-1/18"}
    assert [len(answer["payoffs"]), len(answer["payoffs"][0])] == [27, 64]
    assert len(set(answer["strategies"]["bob"])) == 64


def test_pure_equilibria_are_marked():
    printed = run("matrix", "stag_hunt").out
    assert "stag       5, 5*  0, 3\nhare       3, 0   2, 2*\n" in printed
    assert "ann plays stag (1/2), hare (1/2)" in printed


@pytest.mark.parametrize("height, shape", [(1, [2, 1]), (2, [2, 4]), (3, [8, 4]), (4, [8, 64])])
def test_reduced_strategies_of_a_game_of_perfect_information(height, shape):
    table = pysolve.loads(binary_tree(height), "tree").matrix()
    assert table.shape == shape and len(table.pure_equilibria) == shape[0] * shape[1]


@pytest.mark.parametrize("players", [1, 2, 3])
def test_random_trees_have_the_cells_and_equilibria_of_their_full_strategies(players):
    for seed in range(15):
        tree, seats = random_tree(seed, players), range(players)
        own = [full_strategies(sorted(s for s in sets_of(tree) if s[0] == seat)) for seat in seats]
        cells = {}
        for profile in product(*(range(len(each)) for each in own)):
            choices = {found: move for seat in seats for found, move in own[seat][profile[seat]].items()}
            cells[profile] = tuple(expected(tree, choices, seat) for seat in seats)
        stable = {
            paid
            for p, paid in cells.items()
            if all(cells[(*p[:s], n, *p[s + 1 :])][s] <= paid[s] for s in seats for n in range(len(own[s])))
        }
        table = pysolve.loads(as_efg(tree, players), "efg").matrix()
        assert {table[profile] for profile in product(*map(range, table.shape))} == set(cells.values())
        assert {tuple(found.payoffs.values()) for found in table.pure_equilibria} == stable
        assert str(table).count("*") == len(table.pure_equilibria) + bool(stable)


def test_equilibria_of_generic_games_are_those_that_nashpy_finds():
    rng = numpy.random.default_rng(1)
    for _ in range(25):
        first, second = rng.integers(-999, 999, (2, *rng.integers(2, 6, 2)))
        table = bimatrix(first, second)
        ours = sorted(tuple(round(float(p), 6) for p in x + y) for x, y in vectors(table))
        theirs = nashpy.Game(first, second).vertex_enumeration()
        assert table.complete and ours == sorted(tuple(round(p, 6) for p in (*x, *y)) for x, y in theirs)


def test_degenerate_games_give_true_equilibria_and_miss_no_pure_one():
    rng = random.Random(2)
    for _ in range(40):
        first, second = ([[rng.randint(0, 2) for _ in range(4)] for _ in range(3)] for _ in range(2))
        pairs = equilibria.extreme_equilibria(first, list(zip(*second, strict=True))).pairs
        first, second = numpy.array(first), numpy.array(second)
        assert pairs and all(is_equilibrium(first, second, *pair) for pair in pairs)
        for x, y in product(numpy.eye(3, dtype=int), numpy.eye(4, dtype=int)):
            assert is_equilibrium(first, second, x, y) == ((tuple(x), tuple(y)) in pairs)


def test_a_segment_of_equilibria_is_given_by_its_ends():
    # The entry game: staying out is a best reply while the threat to fight is at least as likely as not.
    table = bimatrix(numpy.array([[0, 0], [-1, 1]]), numpy.array([[2, 2], [-1, 1]]))
    half = Fraction(1, 2)
    assert set(vectors(table)) == {((1, 0), (1, 0)), ((0, 1), (0, 1)), ((1, 0), (half, half))}
    assert "every mixture" in str(table)


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(equilibria, "MAX_WORK", 10_000)
    first, second = numpy.random.default_rng(3).integers(0, 999, (2, 10, 10))
    table = bimatrix(first, second)
    assert not table.complete and "may be incomplete" in str(table)
    assert vectors(table) and all(is_equilibrium(first, second, *pair) for pair in vectors(table))


def test_a_large_table_is_refused_from_its_counts():
    with pytest.raises(pysolve.NotApplicable, match="max 128, min 16,384"):
        pysolve.loads(binary_tree(6), "tree").matrix()
    assert "at least" in refusal("matrix", "connect_four.game")


def test_a_wide_table_is_refused_before_its_tree_is_read():
    rules = """game wide
players a, b
state made: 0..2 = 0
move pick(n in 1..1001): made += 1
draw if made == 2
view(p) = 0
"""
    with pytest.raises(pysolve.NotApplicable, match="a at least 1,001, b at least 1,001"):
        pysolve.loads(rules).matrix()


def test_what_has_no_table():
    assert "cycle" in refusal("matrix", "pig.game")
    assert "information" in refusal("matrix", "roads", "--after", "route(left)")


@pytest.mark.parametrize("huge", [10**6, 10**12, 10**30])
def test_small_payoffs_count_beside_a_huge_one(huge):
    # A diagonal game with entries a and b is worth ab / (a + b). In floats, the 1 is lost.
    game = pysolve.loads(f'NFG 1 R "" {{ "a" "b" }} {{ 2 2 }} {huge} -{huge} 0 0 0 0 1 -1', "nfg")
    assert game.solve().values["a"] == Fraction(huge, huge + 1)
