import random

import pytest
from class_games import LINES, Listed, Nim, TicTacToe, lost_by, start_of
from random_games import random_game

from pysolve.analysis.comparing import compare
from pysolve.analysis.shapes import compare_shapes
from pysolve.model.limits import limited
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Turn, successors


def compared(left, right, **options):
    with limited():
        return compare(start_of(left).rules, start_of(right).rules, ("left", "right"), **options)


class NoDiagonal(TicTacToe):
    lines = LINES[:-1]


class Lettered(TicTacToe):
    def name(self, cell):
        return "abcdefghi"[cell]


def test_states_and_move_order_are_free():
    left = Listed({0: Turn("a", {"x": 1, "y": 2}), 1: lost_by(0), 2: lost_by(1)})
    nodes = {
        "s": Turn("a", {"y": "won", "x": "lost"}),
        "won": End({"a": 1, "b": -1}),
        "lost": End({"a": -1, "b": 1}),
    }
    result = compared(left, Listed(nodes, players=("b", "a")))
    assert (result.problem, result.complete, result.positions, result.renamed) == (None, True, 3, False)


def test_a_missing_diagonal_by_a_shortest_play():
    problem = compared(NoDiagonal, TicTacToe).problem
    assert (problem.kind, len(problem.moves)) == ("ending", 5)
    assert sorted(problem.moves[::2]) == ["mark(3)", "mark(5)", "mark(7)"]


def test_random_plays_look_past_the_limit():
    result = compared(NoDiagonal, TicTacToe, limit=50)
    assert {"mark(3)", "mark(5)", "mark(7)"} <= set(result.problem.moves) and not result.complete


@pytest.mark.parametrize(
    "right, kind, words",
    [
        ("[1, chance[1/3: 2, 2/3: 3]]", "probabilities", "1 has probability 1/2 in left, but 1/3 in right"),
        ("[1, chance[1/2: 2, 1/2: 3], 4]", "moves", "only right allows 3"),
        ("[1, [2, 3]]", "turn", "chance is to move in left, but min is to move in right"),
        ("[chance[1/2: 2, 1/2: 3], 1]", "ending", "the game is over"),
        ("[(1, 2, 3)]", "players", "p1, p2, p3"),
    ],
)
def test_kinds_of_difference(right, kind, words):
    problem = compared("[1, chance[1/2: 2, 1/2: 3]]", right).problem
    assert problem.kind == kind and words in problem.message


def test_other_move_names_are_compared_by_shape():
    result = compared(Lettered, TicTacToe)
    assert (result.problem, result.renamed, result.complete) == (None, True, True)
    assert "a in left, mark(1) in right" in result.notes[0]
    result = compared(Lettered, TicTacToe, limit=100)
    assert (result.problem, result.complete) == (None, False)


def test_a_difference_in_shape():
    game = Listed({0: Turn(0, {"p": 1, "q": 2}), 1: End((1, -1)), 2: Turn(1, {"r": 1})})
    assert compared(game, "[[1], 1]").problem is None
    problem = compared(game, "[[2], 1]").problem
    assert (problem.kind, problem.moves) == ("shape", ("q", "r"))
    assert problem.message.endswith("(2, -2) in right after its nearest match, 1, 1")


def test_a_wrong_move_is_not_taken_for_another_name():
    class Greedy(Nim):
        def node(self, state):
            return (
                Turn(1, {"grab": (0, (0,)), ("take", 0, 1): (0, (2,))})
                if state == (1, (2,))
                else super().node(state)
            )

    problem = compared(Greedy(3), Nim(3)).problem
    assert (problem.kind, problem.moves) == ("moves", ("take(0,1)",))


def test_what_players_see_is_compared():
    def game(**members):
        guess = {"guess": "end"}
        nodes = {
            "s": Turn(1, {"h": "h", "t": "t"}),
            "h": Turn(0, guess),
            "t": Turn(0, guess),
            "end": End((0, 0)),
        }
        return Listed(nodes, **members)

    blind = game(view=lambda state, player: 0)
    assert compared(blind, game(view=lambda state, player: "dark")).problem is None
    assert compared(blind, game()).problem.message == (
        "a can tell this position from the one after h in right, but not in left"
    )


def unfolded(place, depth):
    """The tree to a depth, without move names or order."""
    node = place.node()
    if isinstance(node, End):
        return repr([str(payoff) for payoff in node.payoffs])
    below = [unfolded(child, depth - 1) if depth else "" for child in place.children()]
    if isinstance(node, Turn):
        return f"{node.player}{sorted(map(hash, below))}"
    totals = dict.fromkeys(below, 0)
    for (_, probability, _), shape in zip(node.outcomes, below, strict=True):
        totals[shape] += probability
    odds = sorted(str(probability) for _, probability, _ in node.outcomes)
    return f"{odds}{sorted((hash(shape), str(total)) for shape, total in totals.items() if total)}"


def test_shapes_part_where_their_unfolded_trees_do():
    depths = set()
    for seed in range(150):
        left, right = (random_game(seed, cycles=True, chance=True, size=6) for _ in range(2))
        rng = random.Random(seed)
        node = right.node(rng.randrange(6))
        if not isinstance(node, Chance):
            node.moves[0] = successors(node)[0][0], rng.randrange(10)
            rng.shuffle(node.moves)
        starts = Place.start(left), Place.start(right)
        likeness = compare_shapes(*starts, limit=100)
        alike = [unfolded(starts[0], depth) == unfolded(starts[1], depth) for depth in range(5)]
        assert alike == [depth <= likeness.depth for depth in range(5)], seed
        if likeness.apart:
            assert unfolded(likeness.apart[0], 0) != unfolded(likeness.apart[1], 0), seed
            assert len(likeness.apart[0].played()) <= likeness.depth + 1, seed
        depths.add(likeness.depth)
    assert len(depths) > 4
