"""What programs mean, in both back ends. The expected values are worked out from docs/language.md."""

from fractions import Fraction

import pytest
from back_ends import assert_agree, both_forms, define

import pysolve
from pysolve.model.errors import RuleError
from pysolve.model.rules import successors

# Each uses the state, so that it is computed in play and not folded into a constant.
HEAD = """game g
players zoe, abe
enum Suit = spade, heart, club
state one: 0..1 = 1
state few: set of 0..9 = {3, 1, 2}
state heaps: bag[4] of 0..9 = [2, 5, 2]
state suits: set of Suit = Suit
state cell[i in 1..2, Suit]: 0..9 = i
state owner[(x, y) in grid(2, 2)]: 0..99 = 10 * x + y
state probe: 0..99 = 0
def column((x, _)) = x
"""
VALUES = {
    "-7 * one // 2": "-4",
    "-7 * one % 3": "2",
    "7 % (-2 * one)": "-1",
    "one - 2 - 3": "-4",
    "2 * (one, 3) - -(1, one)": "3,7",
    "((one, 2), 3) + ((1, 1), one)": "2,3,4",
    "(one, 9) < (2, 0)": "true",
    "few - {one} | {7} & {7, 8}": "[2,3,7]",
    "heaps - [2] + [one]": "[1,2,5]",
    "([2, 2] <= heaps, [5, 5] <= heaps, heaps < heaps, few > {1})": "true,false,false,true",
    "[h for h in heaps]": "[2,2,5]",
    "{h for h in heaps}": "[2,5]",
    "(count(heaps), sum(heaps), sum(1 for _ in few), count({n % 2 for n in few}))": "3,9,3,2",
    "(min(suits), max(suits), min(Player - {next(turn)}), max(one, 0, -1))": "spade,club,abe,1",
    "suits": "[spade,heart,club]",
    "min(suits) < club": "true",
    "{(s, one) for s in suits - {heart}}": "[[spade,1],[club,1]]",
    "max({few, {2}, {1, 9}})": "[2]",
    "(any(n > 2 for n in few), all(n > 2 for n in few), all(false for _ in one..0))": "true,false,true",
    "one == 1 or 1 // 0 == 0": "true",
    "any(6 // (3 - n) == 3 for n in few)": "true",
    "if one == 0 then min({}) else 4": "4",
    "one in 0..1000000000000": "true",
    "reach({one, 8}, {(1, 2), (2, 3), (3, 4), (5, 1), (8, 5)}, {1, 2, 3, 5})": "[1,2,3]",
    "grid(one, 2)": "[[1,1],[1,2]]",
    "(cell[one + 1, club], owner[2, one], owner[(one, 2)], column((one, 5)))": "2,21,12,1",
}
ERRORS = {
    "1 // (one - 1)": "division by zero",
    "min(few - few)": "no min of an empty",
    "heaps - [5, 5]": "cannot remove 5",
    "cell[one + 2, club]": "cell has no index 3",
    "owner[one, 0]": r"owner has no index \(1, 0\)",
    "count(one..2000000)": "limit of 1,000,000",
    "(one + 9999999999) * (one + 9999999999)": r"limit of 10\^18",
    "any(6 // (n - 1) == 3 for n in few)": "division by zero",
}


@pytest.fixture(scope="module")
def probed():
    """For each expression, the node that shows its value as a move, in both forms."""
    expressions = [*VALUES, *ERRORS]
    lines = [f"move pick(k in 1..{len(expressions)}) if probe == 0: probe := k"]
    for k, expression in enumerate(expressions, 1):
        lines.append(f"move is(v in (if probe == {k} then {{{expression}}} else {{}})): probe := 0")
    with both_forms(define(HEAD + "\n".join(lines))) as forms:
        nodes = [rules.nodes([state for _, state in rules.node(rules.initial).moves]) for rules in forms]
    return dict(zip(expressions, zip(*nodes, strict=True), strict=True))


@pytest.mark.parametrize("expression", VALUES)
def test_value(expression, probed):
    for node in probed[expression]:
        assert [move for move, _ in node.moves] == [f"is({VALUES[expression]})"]


@pytest.mark.parametrize("expression", ERRORS)
def test_error(expression, probed):
    python, prolog = probed[expression]
    assert isinstance(prolog, RuleError)
    assert f"line {python.location.line} of the rules" in prolog.message
    with pytest.raises(RuleError, match=ERRORS[expression]):
        raise python


def after(rules, *moves):
    state = rules.initial
    for move in moves:
        state = dict(successors(rules.node(state)))[move]
    return rules.node(state)


def names(node):
    return [move for move, _ in successors(node)]


def test_bodies_and_turns():
    text = """game g
players a, b, c
state n: 0..99 = 1
state seen: set of Player = {}
def double = 2 * n
move grow if n == 1:
    let before = n
    n += 2
    for i in 1..n, j in n..n: n += j
    n := double + before
move again if n == 1:
    seen := {turn}
    if n == 1: turn := next(you)
    seen |= {turn, me}
    n := 2
move maybe if n == 1:
    if turn == b: turn := me
    n := 3
move show(v in {n}, s in {seen}) if n > 1: n := 1
"""
    with both_forms(define(text)) as forms:
        for rules in forms:
            assert (after(rules, "grow").player, names(after(rules, "grow"))) == (1, ["show(25,[])"])
            assert (after(rules, "again").player, names(after(rules, "again"))) == (2, ["show(2,[a,c])"])
            assert after(rules, "maybe").player == 1


def test_moves_merge_and_chance_adds_up():
    text = """game g
players a, b
state n: 0..9 = 0
chance roll(k in [1, 1, 2]) if n == 0: n := 1
chance jump if n == 0: n := 2
move go(k in [4, 3, 3]) if n == 1: n := 5
move go(k in {3, 4}) if n == 1: n := k + 2
stuck draws
"""
    with both_forms(define(text)) as forms:
        for rules in forms:
            chances = [(move, p) for move, p, _ in after(rules).outcomes]
            assert chances == [
                ("roll(1)", Fraction(1, 2)),
                ("roll(2)", Fraction(1, 4)),
                ("jump", Fraction(1, 4)),
            ]
            assert names(after(rules, "roll(1)")) == ["go(3)", "go(4)", "nth(2,go(4))"]
            assert after(rules, "roll(1)").player == 0


@pytest.mark.parametrize("players", ["a, b, c", "a, b, c, d"])
def test_endings_count_from_the_top(players):
    text = f"""game g
players {players}
state n: 0..9 = 0
move go(k in 1..5) if n == 0: n := k
win(p) if n == 1 and p != b
lose(p) if n in 1..2 and p in {{a, b}}
payoff(p) = (if p == a then 7 else -n) if n in 2..3
draw if n == 4
stuck wins
"""
    more = len(players.split(",")) - 3
    expected = [(1, -1, 1, 1), (-1, -1, 1, 1), (7, -3, -3, -3), (0, 0, 0, 0), (-1, 1, -1, -1)]
    with both_forms(define(text)) as forms:
        for rules in forms:
            assert [after(rules, f"go({k})").payoffs for k in range(1, 6)] == [
                e[: 3 + more] for e in expected
            ]


def test_awkward_names_are_ordinary():
    text = """game halt(class = 2)   # '). :- halt. \x0c */
players Süd, 红
enum table = is, dynamic, None, _x, élan, ǅ, नमस्ते, mod, end_of_file, payoffs_
let member = {(e, class) for e in table}
state lambda[table]: 0..2 = 0
state count: set of table = {}
state State: table = is
def length(from) = count(count) + lambda[from]
def ending = State == dynamic
move mod(import in table - count, (Me, me_) in {(is, 1)}):
    count |= {import}
    State := import
    lambda[import] := length(import) % 2
move initialization if State != is and (State, 2) in member: State := is
move 走(__debug__ in {count}, exec in {turn}) if ending: State := is
move Zug if State == mod: State := is
win(write) if count(count) == 6 and write == turn
"""
    definition = define(text)
    assert definition.rules.players == ("Süd", "红")
    assert assert_agree(definition, plays=15)["End"] == 15


def test_a_set_with_no_type_yet():
    text = """game g(HOLES = {})
players a, b
state n: 0..9 = 0
move fill((x, y) in HOLES) if n == 0: n := x + y
move count(k in {sum(x for (x, _) in HOLES)}) if n == 0: n := 1
stuck loses
"""
    assert names(after(define(text).rules)) == ["count(0)"]
    assert names(after(define(text, params={"HOLES": {(2, 3)}}).rules)) == ["fill(2,3)", "count(2)"]


@pytest.mark.parametrize("engine", ["prolog", "python"])
def test_a_win_outranks_every_estimate_with_four_players(engine):
    rules = """
game g
players a, b, c, d
state pile: 0..2 = 2
move take(n in 1..pile): pile -= n
win(p) if pile == 0 and next(p) == turn
estimate(p) = 5
"""
    with pysolve.loads(rules, format="game") as game:
        result = game.solve(depth=1, engine=engine)
    assert (str(result.best_move), result.value) == ("take(2)", float("inf"))


def test_a_bag_that_keeps_doubling_ends_at_the_memory_limit():
    doublings = "".join(f"  let b{i + 1} = b{i} + b{i}\n" for i in range(25))
    rules = f"game g\nplayers a\nstate n: 0..1 = 1\nmove t:\n  let b0 = [n]\n{doublings}  n := 0"
    with pysolve.loads(rules, format="game") as game:
        assert "memory limit" in game.solve(engine="python", memory="5M").reason


def test_a_vector_scales_from_either_side_within_the_limit():
    rules = """
game g
players a
state n: 1..1000000000000 = 2
state at: grid(9, 9) = (1, 1)
move t(d in {(1, 2)}) if n > 1: at := (1, 0) + (n + 1) * d - d * n + (n, n) * n
payoff(p) = sum(10 * x + y for (x, y) in {at}) if at != (1, 1)
"""
    assert pysolve.loads(rules, format="game").solve(engine="python").value == 66
    with pytest.raises(RuleError, match="past the limit"):
        pysolve.loads(rules, format="game", set={"n": 10**12}).solve(engine="python")
