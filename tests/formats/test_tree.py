from fractions import Fraction

import pytest
from class_games import start_of

import pysolve
from pysolve.formats import tree
from pysolve.model.definition import Setup
from pysolve.model.errors import InputError, NotApplicable, RuleError
from pysolve.model.limits import limited
from pysolve.model.rules import End, Turn
from pysolve.model.source import Source
from pysolve.reference.exact import ExactSolver


def at(text, path):
    place = start_of(text)
    for move in path.split(".") if path else ():
        place = place.children()[int(move) - 1]
    return place


@pytest.mark.parametrize(
    "text, value",
    [
        ("[[3, 12, 8], [2, 4, 6], [14, 5, 2]]", 3),
        ("max[3, chance[1/2: 10, 1/2: 0]]", 5),
        ("max[max[1, 7], min[9, 2]]", 7),
        ("MIN[[1, 7], [9, 2]]", 7),
        ("chance[0.1: 1, 0.2: 1, .7: -1]", Fraction(-2, 5)),
        ("chance[0: 9, 1: [1, 2]]", 2),
        ("% slides\n[[−1, –2,],  # dashes\n // more\n [-1e1, +3]].", -2),
        ("7/2", Fraction(7, 2)),
        (f"[{'9' * 5000}]", 10**5000 - 1),
    ],
    ids=lambda item: item[:20] if isinstance(item, str) else "",
)
def test_values(text, value):
    start = start_of(text)
    assert ExactSolver(start.rules).solve(start).values == [value, -value]


@pytest.mark.parametrize(
    "text, path, player",
    [
        ("[[[1]]]", "1.1", "max"),
        ("min[chance[1: [1]]]", "1.1", "max"),
        ("[chance[1: chance[1: [1]]]]", "1.1.1", "min"),
        ("[[[[(1, 2, 3)]]]]", "1.1", "p3"),
        ("[[[[(1, 2, 3)]]]]", "1.1.1", "p1"),
        ("players ann, 'Bo b', cy\n'Bo b'[[(1, 2, 3)]]", "1", "cy"),
        ("players solo [[1]]", "1", "solo"),
    ],
)
def test_whose_turn_an_untagged_list_is(text, path, player):
    place = at(text, path)
    assert place.rules.players[place.node().player] == player


def test_names_paths_and_estimates():
    text = 'A = [B = min ~4 [3, "leaf é" = 12], ~(1, 2) [[0]]]'
    rules = start_of(text).rules
    states = {path: at(text, path).state for path in ("1", "1.2", "2", "2.1")}
    assert [rules.show(state) for state in states.values()] == ["B", "leaf é", "2", "2.1"]
    assert [rules.estimate(states[path], 1) for path in ("1", "1.2", "2")] == [-4, -12, 2]
    with pytest.raises(RuleError, match=r"2\.1 has no estimate"):
        rules.estimate(states["2.1"], 0)


@pytest.mark.parametrize(
    "text, place, words",
    [
        ("", "t.tree", "empty"),
        ("[1,\n [2, 3]", "t.tree:1:1", "never closed"),
        ("[1 2]", "t.tree:1:4", "expected ','"),
        ("[1]]", "t.tree:1:4", "the end of the file"),
        ("[1, $]", "t.tree:1:5", "'$' cannot stand here"),
        ("A =", "t.tree:1:4", "ends too soon"),
        ('["a = 1]', "t.tree:1:2", "quotation mark"),
        ("[1,\n []]", "t.tree:2:2", "no moves"),
        ("mxa[1]", "t.tree:1:1", "did you mean max?"),
        ("chance[1/2: 1, 1/3: 2]", "t.tree:1:1", "5/6"),
        ("chance[1/2: 1, 2]", "t.tree:1:16", "no probability"),
        ("chance[-1: 1, 2: 2]", "t.tree:1:8", "negative"),
        ("[1/2: 1]", "t.tree:1:2", "only the moves of chance"),
        ("chance[50%: 1, 50%: 2]", "t.tree:1:7", "as 1/2 or 0.5"),
        ("chance[1/2: 1, 1/2: -inf]", "t.tree:1:21", "no chance"),
        ("((3, 12), (2, 4))", "t.tree:1:2", "square brackets"),
        ("[1/0]", "t.tree:1:2", "zero"),
        ("[(1, 2, 3), 4]", "t.tree:1:13", "p1, p2, p3"),
        ("players a, a [1]", "t.tree:1:12", "twice"),
        ("players chance, a [1]", "t.tree:1:9", "cannot be called"),
        pytest.param("1" * 10_001, "t.tree:1:1", "10,000 digits", id="long"),
    ],
)
def test_faults_are_named_and_placed(text, place, words):
    with pytest.raises(InputError) as fault:
        start_of(text)
    assert str(fault.value.location) == place
    assert words in str(fault.value)


def test_nesting_far_past_the_recursion_limit():
    with limited():
        rules = start_of("[" * 20_000 + "4" + "]" * 20_000).rules
    assert isinstance(rules.node(19_999), Turn)
    assert rules.node(20_000) == End((4, -4))


def test_options_of_other_formats_are_refused():
    with pytest.raises(NotApplicable, match="--state"):
        tree.read(Source("t.tree", "[1]"), Setup(state="3"))


def test_a_huge_exponent_is_refused_by_name():
    with pytest.raises(InputError, match="exponent is past the limit of 999"):
        pysolve.loads("[1e99999999]", format="tree")
