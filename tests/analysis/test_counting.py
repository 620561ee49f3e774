from math import prod

import pytest
from class_games import Listed, Pennies, SymmetricTicTacToe, TicTacToe, start_of
from random_games import random_game

from pysolve.analysis.counting import Census, Strategies, sequences
from pysolve.model.errors import InputError, NotApplicable
from pysolve.model.limits import limited
from pysolve.model.place import Place
from pysolve.model.rules import End, Turn

LOOP = Listed({0: Turn(0, {"stay": 0, "go": 1}), 1: End((0, 0))})


def binary_tree(height):
    return f"[{binary_tree(height - 1)}, {binary_tree(height - 1)}]" if height else "0"


def test_tictactoe():
    with limited():
        census = Census(start_of(SymmetricTicTacToe))
        assert (census.positions, census.tree_size(), census.up_to_symmetry()) == (
            5478,
            (255168, 549946),
            765,
        )
        assert sequences(start_of(TicTacToe), 10)[4:] == [15120, 54720, 148176, 200448, 127872, 0]


@pytest.mark.parametrize(
    "height, first, second", [(1, 2, 1), (2, 2, 4), (3, 8, 4), (5, 128, 64), (8, 32768, 1073741824)]
)
def test_reduced_strategies_of_binary_trees(height, first, second):
    census = Census(start_of(binary_tree(height)))
    assert [census.strategies(player).reduced for player in (0, 1)] == [first, second]


@pytest.mark.parametrize("seed", range(25))
def test_random_games_against_their_unfolded_trees(seed):
    start = Place.start(random_game(seed, chance=True, size=5))
    nodes = [start]
    for place in nodes:
        nodes += place.children()
    census = Census(start)
    assert census.tree_size() == (sum(not place.children() for place in nodes), len(nodes))
    assert sequences(start, 4) == [sum(len(place.played()) == n for place in nodes) for n in range(1, 5)]
    turns = [place for place in nodes if isinstance(place.node(), Turn) and place.node().player == 0]
    plans = [{}]
    for turn in turns:
        path = tuple(turn.played())
        plans = [
            plan | choice
            for plan in plans
            for choice in (
                [{path: move} for move, _ in turn.node().moves]
                if all(plan.get(path[:n], move) == move for n, move in enumerate(path))
                else [{}]
            )
        ]
    assert census.strategies(0) == Strategies(len(plans), prod(len(turn.children()) for turn in turns))


def test_a_cycle_makes_the_tree_infinite():
    census = Census(start_of(LOOP))
    assert (census.positions, census.tree_size(), sequences(start_of(LOOP), 3)) == (2, None, [2, 2, 2])
    with pytest.raises(NotApplicable, match="cycle"):
        census.strategies(0)


def test_counts_too_long_to_write_are_left_out():
    nodes = {level: Turn(0, {"l": level + 1, "r": level + 1}) for level in range(60)} | {60: End((0, 0))}
    assert Census(start_of(Listed(nodes))).strategies(0) == Strategies(reduced=2**60, full=None)


def test_simultaneous_moves_count_as_one_step():
    assert Census(start_of(Pennies)).tree_size() == (4, 5)


def test_a_bad_depth_is_refused():
    with pytest.raises(InputError, match="depth"):
        sequences(start_of(LOOP), -1)
