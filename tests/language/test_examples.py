"""The laws that every bundled .game file obeys."""

from fractions import Fraction

import pytest
from back_ends import assert_agree, define
from command_line import EXAMPLES

import pysolve
from pysolve.model.rules import successors

NAMES = sorted(path.stem for path in EXAMPLES.glob("*.game"))

# The parameters, the first player's value, and where the value comes from.
KNOWN = {
    "amazons": ({"W": 3, "H": 4}, 1, "the separate search of test_extensions.py"),
    "breakthrough": ({"W": 2, "H": 6}, 1, "the separate search of test_separate_rules.py"),
    "cant_stop": ({}, -1.243850592, "a turn counter in the state, capped at 25"),
    "chomp": ({}, 1, "strategy stealing"),
    "clobber": ({"W": 4, "H": 3}, -1, "OpenSpiel's alpha-beta, as in test_openspiel.py"),
    "commons": ({"FISH": 3, "ROUNDS": 1}, 3, "the first boat can take all three fish"),
    "connect_four": ({"W": 4, "H": 4}, 0, "John Tromp's table of outcomes"),
    "domineering": ({"W": 4, "H": 2}, -1, "Bullock's chart: on 2 rows of 4, the flat player wins"),
    "dots_and_boxes": ({"W": 1, "H": 1}, -1, "the second player draws the fourth side"),
    "go": ({"W": 2, "H": 2}, 1, "John Tromp's solution"),
    "grundy": ({"N": 20}, -1, "OEIS A036685"),
    "hex": ({"N": 3}, 1, "strategy stealing"),
    "kalah": ({"PITS": 2, "SEEDS": 4}, -10, "published tables of Kalah with non-empty capture"),
    "kayles": ({"ROWS": [3, 6, 5, 9]}, -1, "OEIS A002186: 3 xor 3 xor 4 xor 4 is 0"),
    "kuhn_poker": ({}, Fraction(-1, 18), "Kuhn's own solution"),
    "mnk": ({"M": 3, "N": 3, "K": 3}, 0, "tic-tac-toe is a draw"),
    "morris": ({}, 1, "the separate search of test_separate_rules.py"),
    "nim": ({"HEAPS": [1, 3, 5, 7]}, -1, "Bouton's theorem"),
    "pig": ({"GOAL": 2}, Fraction(5, 7), "a turn wins 5 times in 6, so the first player wins 6 games in 7"),
    "reversi": ({"N": 4}, -1, "the separate search of test_separate_rules.py"),
    "roads": ({}, 1, "road A pays 1, and road B pays (2 - 100) / 2 whichever fork is taken"),
    "roads_left": ({}, 2, "road B and the left fork pay most"),
    "roads_right": ({}, 2, "road B and the right fork pay most"),
    "three_game": ({}, 0, "the second player takes whichever of 1 and 2 is left"),
    "wythoff": ({"A": 8, "B": 13}, -1, "Wythoff's fifth cold pair: 5 times the golden ratio is 8.09"),
}


def example(name, **params):
    return define((EXAMPLES / f"{name}.game").read_text(encoding="utf-8"), params=params)


def reachable(rules):
    seen, pending = {rules.initial}, [rules.initial]
    while pending:
        found = {state for _, state in successors(rules.node(pending.pop()))} - seen
        seen |= found
        pending += found
    return seen


@pytest.mark.parametrize("name", NAMES)
def test_back_ends_agree_on_random_plays(name):
    definition = example(name)
    seen = assert_agree(definition, plays=3, length=80)
    assert seen["Turn"] and not seen["RuleError"]
    assert definition.warnings == ()
    assert definition.source.text.startswith("# ")


@pytest.mark.parametrize("name", KNOWN)
def test_a_known_value_holds(name):
    params, value, source = KNOWN[name]
    with pysolve.load(EXAMPLES / f"{name}.game", params=params) as game:
        assert game.solve(engine="python").value == pytest.approx(value, abs=1e-9), source


def test_every_open_game_has_a_known_value():
    assert {name for name in NAMES if not example(name).rules.traits.hidden} <= {*KNOWN, "dobutsu"}


@pytest.mark.parametrize("width, height, positions", [(4, 3, 12031), (3, 4, 6000), (2, 6, 1571)])
def test_connect_four_has_tromps_numbers_of_positions(width, height, positions):
    assert len(reachable(example("connect_four", W=width, H=height).rules)) == positions


def test_tic_tac_toe_has_its_known_numbers_of_positions():
    rules = example("mnk").rules
    states = reachable(rules)
    assert (len(states), len({rules.canonical(state) for state in states})) == (5478, 765)
