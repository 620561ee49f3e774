import random
from functools import reduce
from operator import xor

import pytest
from command_line import EXAMPLES, ask

import pysolve
from pysolve import End, Turn

ENGINES = ["prolog", "python"]
AS_A_SUM = "sprague-grundy"
# OEIS A002188 and A002186, from one chip or pin on.
GRUNDY = [0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3, 2, 1, 3, 2, 4, 3, 0, 4, 3, 0, 4, 3, 0, 4, 1, 2, 3, 1, 2]
KAYLES = [1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6, 4, 1, 2, 7, 1, 4, 3, 2, 1, 4, 6, 7, 4, 1, 2, 8, 5, 4, 7, 2, 1]
KAYLES_RULES = (EXAMPLES / "kayles.pl").read_text()


def bag_game(moves, start="[2, 3, 4]", capacity=12, holds="0..9", rest="stuck loses", players="a, b"):
    return f"game g\nplayers {players}\nstate s: bag[{capacity}] of {holds} = {start}\n{moves}\n{rest}\n"


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name, known", [("grundy", GRUNDY), ("kayles", KAYLES)])
def test_nim_values_match_the_oeis(name, known, engine):
    rules = (EXAMPLES / f"{name}.game").read_text()
    variable = "heaps" if name == "grundy" else "rows"
    big = {"N": 80} if name == "grundy" else {"ROWS": [80]}
    with pysolve.loads(rules, params=big, set={variable: [len(known) + 1]}) as game:
        for move in game.moves():
            if name == "grundy":
                sizes = [move.args[1], move.args[0] - move.args[1]]
            else:
                sizes = [move.args[2], move.args[0] - move.args[1] - move.args[2]]
            result = game.after(move).solve(engine=engine)
            assert result.details["nim_value"] == reduce(xor, (known[size - 1] for size in sizes if size))
            assert (result.algorithm, result.assumes) == (AS_A_SUM, [])


@pytest.mark.parametrize("engine", ENGINES)
def test_declared_parts_are_used_and_assumed(engine):
    answer = ask("solve", "kayles.pl", "--state", "[27,31]", "--engine", engine)
    assert (answer["nim_value"], answer["assumes"]) == (KAYLES[26] ^ KAYLES[30], ["parts"])


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", ["kayles.pl", "kayles.game"])
def test_line_all_moves_and_strategy(name, engine):
    start = {"state": "[3,7]"} if name.endswith(".pl") else {"params": {"ROWS": [3, 7]}}
    with pysolve.load(name, turn="second", **start) as game:
        result = game.solve(engine=engine, all_moves=True)
        assert result.moves == game.solve(engine="python", algorithm="retrograde", all_moves=True).moves
        assert game.after(result.line).payoffs == result.values == {"first": -1, "second": 1}
        assert game.after(result.line).solve(engine=engine).values == result.values
        strategy, rng = game.strategy(engine=engine), random.Random(0)
        for _ in range(5):
            position = game
            while position.payoffs is None:
                own = position.to_move == "second"
                position = position.after(strategy.move(position) if own else rng.choice(position.moves()))
            assert position.payoffs["second"] == 1


TAKE = "move take(h in s, n in 1..2) if n <= h"
SHRINK = "s := s - [h] + [h - n]"
SUMS = {
    "in steps": f"{TAKE}:\n    s -= [h]\n    if h > n:\n        s += [h - n]",
    "added first": f"{TAKE}: s := [h - n] + s - [h]",
    "in a loop": "move cut(h in s) if h > 1:\n    s -= [h]\n    for k in 1..2:\n        s += [h // 2]",
    "with a def": f"def fits(x, y) = y <= x\nmove take(n in 1..3, h in s) if fits(h, n): {SHRINK}",
    "one name twice": f"{TAKE}: {SHRINK}\n{TAKE}: s := s - [h]",
}
NOT_SUMS = {
    "the guard counts": bag_game(f"{TAKE} and n < count(s): {SHRINK}"),
    "the guard looks at the rest": bag_game(f"{TAKE} and h == max(s): {SHRINK}"),
    "a def looks at the rest": bag_game(f"def top = max(s)\n{TAKE} and h == top: {SHRINK}"),
    "partisan": bag_game(f"{TAKE} and (me == a or n == 1): {SHRINK}"),
    "partisan by turn": bag_game(f"{TAKE} and (turn == a or n == 1): {SHRINK}"),
    "an extra turn": bag_game(f"{TAKE}:\n    {SHRINK}\n    if n == 2:\n        turn := me"),
    "two elements": bag_game("move join(h in s, k in s) if h < k: s := s - [h] - [k] + [k - h]"),
    "another element goes": bag_game("move drop(h in s) if h == 4: s := s - [h] - [2]"),
    "the rest is dropped": bag_game(f"{TAKE}: s := [h - n]"),
    "the result looks at the rest": bag_game(f"{TAKE}: s := s - [h] + [min(h - n, min(s))]"),
    "misere": bag_game(f"{TAKE}: {SHRINK}", rest="stuck wins"),
    "an ending": bag_game(f"{TAKE}: {SHRINK}", rest="win(p) if p == b and 0 in s\nstuck loses"),
    "three players": bag_game(f"{TAKE}: {SHRINK}", players="a, b, c"),
    "a cycle": bag_game(f"{TAKE}: {SHRINK}\nmove back(h in s) if h == 1: s := s - [h] + [2]"),
    "a pass": bag_game(f"{TAKE}:\n    if n == 1:\n        {SHRINK}"),
}


@pytest.mark.parametrize("name", [*SUMS, *NOT_SUMS])
def test_recognition_never_changes_an_answer(name):
    with pysolve.loads(bag_game(SUMS[name]) if name in SUMS else NOT_SUMS[name]) as game:
        searched = game.solve(engine="python", algorithm="retrograde", all_moves=True)
        for engine in ENGINES if name in ("one name twice", "a cycle") else ["python"]:
            result = game.solve(engine=engine, all_moves=True)
            assert (result.values, result.moves) == (searched.values, searched.moves)
            assert (result.algorithm == AS_A_SUM) == (name in SUMS)
            game.after(result.line)


def test_pairs_as_elements():
    cut = "move cut((w, h) in s, k in 1..w - 1): s := s - [(w, h)] + [(h, k), (h, w - k)]"
    with pysolve.loads(bag_game(cut, "[(3, 4)]", holds="grid(4, 4)")) as game:
        searched = game.solve(engine="python", algorithm="retrograde", all_moves=True)
        for engine in ENGINES:
            result = game.solve(engine=engine, all_moves=True)
            assert (result.algorithm, result.moves) == (AS_A_SUM, searched.moves)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "rules",
    [
        # Each part fits the bag alone, but together they overflow it.
        bag_game("move cut(h in s) if h == 2: s := s - [h] + [1, 1]", "[2, 2]", capacity=3),
        bag_game("move take(h in s) if h > 0: s := s - [h] + [h - 2]", "[2, 3]"),
    ],
    ids=["capacity", "range"],
)
def test_a_fault_in_play_is_still_found(rules, engine):
    with pysolve.loads(rules) as game, pytest.raises(pysolve.RuleError) as caught:
        game.solve(engine=engine)
    assert len(caught.value.moves) >= 1


@pytest.mark.parametrize("engine", ENGINES)
def test_a_long_part(engine):
    rules = bag_game(f"move take(h in s, n in 1..1) if h > 0: {SHRINK}", "[20001]", holds="0..20001")
    result = pysolve.loads(rules).solve(engine=engine)
    assert (result.algorithm, result.outcome, len(result.line)) == (AS_A_SUM, "win", 20001)


@pytest.mark.parametrize(
    "rules, why",
    [
        (KAYLES_RULES + "stuck(wins).\n", "lose when stuck"),
        (KAYLES_RULES.replace("initial([12]).", "move([3], again, [4])."), "back to itself"),
        (KAYLES_RULES.replace("findall([Row], member(Row, Rows), Parts)", "Rows = Parts, fail"), "no answer"),
        (
            KAYLES_RULES.replace("member(Row, Rows), Parts", "(member(Row, Rows), Row > 1), Parts"),
            "do not fit",
        ),
    ],
    ids=["misere", "cycle", "failing", "false"],
)
def test_parts_that_do_not_apply_are_set_aside(rules, why):
    with pysolve.loads(rules, "prolog", state="[1,4]") as game:
        searched = game.solve(algorithm="retrograde")
        for engine in ENGINES:
            result = game.solve(engine=engine)
            assert (result.values, result.assumes) == (searched.values, [])
            assert why in result.notes[-1]


def test_a_line_names_the_second_result_of_a_move():
    rules = """
        initial([2, 3]).
        move(Heaps0, take(N), Heaps) :-
            select(Heap, Heaps0, Rest), between(1, Heap, N), Left is Heap - N, msort([Left|Rest], Heaps).
        parts(Heaps, Parts) :- findall([Heap], member(Heap, Heaps), Parts).
    """
    with pysolve.loads(rules, "prolog") as game:
        result = game.solve()
        # Only evening the heaps wins, and take(1) alone means the smaller heap.
        assert (result.algorithm, result.best_move) == (AS_A_SUM, "nth(2,take(1))")
        assert game.after(result.line).payoffs == {"first": 1, "second": -1}


@pytest.mark.parametrize("engine, heap", [("prolog", 700), ("python", 400)])
def test_a_large_heap_needs_little_memory(engine, heap):
    with pysolve.load("nim.game", params={"HEAPS": [heap]}) as game:
        result = game.solve(engine=engine, memory="60M" if engine == "prolog" else "30M")
    assert result.details == {"nim_value": heap}


class Nim:
    players = ("a", "b")
    initial = (0, (1, 1))
    stuck_pays = -1

    def node(self, state):
        seat, heaps = state
        moves = {
            ("take", i, n): (1 - seat, (*heaps[:i], heap - n, *heaps[i + 1 :]))
            for i, heap in enumerate(heaps)
            for n in range(1, heap + 1)
        }
        pays = self.stuck_pays * (1 - 2 * seat)
        return Turn(seat, list(moves.items())) if moves else End((pays, -pays))

    def parts(self, state):
        return [(0, (heap,)) for heap in state[1] if heap]


class MisereNim(Nim):
    stuck_pays = 1


def test_a_python_class_with_parts():
    assert pysolve.load(Nim(), state=(0, (30, 40, 50))).solve().details["nim_value"] == 30 ^ 40 ^ 50
    assert pysolve.load(Nim()).solve().values == {"a": -1, "b": 1}
    assert pysolve.load(MisereNim()).solve().values == {"a": 1, "b": -1}
