"""The examples, played in lockstep with OpenSpiel's own implementations."""

import random
import re

import pyspiel
import pytest
from back_ends import define
from command_line import EXAMPLES
from open_spiel.python.algorithms.minimax import alpha_beta_search

import pysolve
from pysolve.model.rules import End


def squares(text):
    """The columns and rows in text such as a5b4."""
    return [(ord(column) - ord("a") + 1, int(row)) for column, row in re.findall(r"([a-z])([0-9])", text)]


def connect_four(text, action):
    return f"drop({action + 1})"


def hex_(text, action):
    return "place({},{})".format(*squares(text)[0])


def breakthrough(text, action):
    # OpenSpiel's first player starts at the top.
    (x, y), (to_x, to_y) = squares(text)
    return f"{'capture' if '*' in text else 'step'}({x},{7 - y},{to_x},{7 - to_y})"


def kalah(text, action):
    return f"sow({7 - action % 7})"


def reversi(text, action):
    return "pass" if text == "pass" else f"place({action % 8 + 1},{8 - action // 8})"


def clobber(text, action):
    return "clobber({},{},{},{})".format(*squares(text)[0], *squares(text)[1])


def dots_and_boxes(text, action):
    kind, row, column = re.search(r"\((.),(.),(.)\)", text).groups()
    return f"line({2 * int(column) + 1 + (kind == 'h')},{2 * int(row) + 1 + (kind == 'v')})"


@pytest.mark.parametrize(
    "name, params, peer, translate, plays",
    [
        ("connect_four", {}, "connect_four", connect_four, 40),
        ("hex", {"N": 5}, "hex(board_size=5)", hex_, 30),
        ("breakthrough", {}, "breakthrough(rows=6,columns=6)", breakthrough, 20),
        ("kalah", {}, "mancala", kalah, 40),
        ("reversi", {"N": 8}, "othello", reversi, 3),
        ("clobber", {"W": 6, "H": 5}, "clobber(rows=5,columns=6)", clobber, 20),
        ("dots_and_boxes", {"W": 3, "H": 2}, "dots_and_boxes(num_rows=2,num_cols=3)", dots_and_boxes, 20),
    ],
)
def test_moves_turns_and_results_match(name, params, peer, translate, plays):
    rules = define((EXAMPLES / f"{name}.game").read_text(), params=params).rules
    chooser = random.Random(name)
    for _ in range(plays):
        theirs, node = pyspiel.load_game(peer).new_initial_state(), rules.node(rules.initial)
        while not theirs.is_terminal():
            actions = {translate(theirs.action_to_string(a), a): a for a in theirs.legal_actions()}
            assert node.player == theirs.current_player()
            assert sorted(move for move, _ in node.moves) == sorted(actions)
            move, state = chooser.choice(node.moves)
            theirs.apply_action(actions[move])
            node = rules.node(state)
        assert isinstance(node, End)
        assert [(payoff > 0) - (payoff < 0) for payoff in node.payoffs] == theirs.returns()


@pytest.mark.parametrize(
    "name, params, peer",
    [
        ("clobber", {"W": 4, "H": 3}, "clobber(rows=3,columns=4)"),
        ("clobber", {"W": 3, "H": 3}, "clobber(rows=3,columns=3)"),
        ("dots_and_boxes", {"W": 2, "H": 1}, "dots_and_boxes(num_rows=1,num_cols=2,utility_margin=true)"),
    ],
)
def test_values_match(name, params, peer):
    value, _ = alpha_beta_search(pyspiel.load_game(peer), maximum_depth=50)
    with pysolve.load(EXAMPLES / f"{name}.game", params=params) as game:
        assert game.solve(engine="python").value == value
