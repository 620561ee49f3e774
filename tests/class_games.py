"""Small games as plain Python classes, for tests that need no Prolog."""

from fractions import Fraction
from itertools import product

from pysolve.formats import python_class, tree
from pysolve.model.definition import Setup
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Simultaneous, Turn
from pysolve.model.source import Source

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def start_of(game):
    """The first position of a class, or of the text of a tree."""
    if isinstance(game, str):
        return Place.start(tree.read(Source("t.tree", game), Setup()).rules)
    return Place.start(python_class.define(game, Setup()).rules)


def lost_by(player):
    return End((-1, 1) if player == 0 else (1, -1))


class TicTacToe:
    players = ("x", "o")
    initial = "." * 9
    numeric = False
    lines = LINES

    def node(self, board):
        player = (9 - board.count(".")) % 2
        if any(board[a] == board[b] == board[c] != "." for a, b, c in self.lines):
            return lost_by(player)
        empty = [cell for cell in range(9) if board[cell] == "."]
        moves = {self.name(cell): board[:cell] + "xo"[player] + board[cell + 1 :] for cell in empty}
        return Turn(player, moves) if moves else End((0, 0))

    def name(self, cell):
        return "mark", cell + 1


class SymmetricTicTacToe(TicTacToe):
    def canonical(self, board):
        images = []
        for _ in range(4):
            board = "".join(board[cell] for cell in (6, 3, 0, 7, 4, 1, 8, 5, 2))
            images += [board, board[6:] + board[3:6] + board[:3]]
        return min(images)


class Nim:
    players = ("first", "second")
    numeric = False

    def __init__(self, *heaps):
        self.initial = 0, heaps

    def node(self, state):
        player, heaps = state
        moves = {
            ("take", index, count): (1 - player, (*heaps[:index], heap - count, *heaps[index + 1 :]))
            for index, heap in enumerate(heaps)
            for count in range(1, heap + 1)
        }
        return Turn(player, moves) if moves else lost_by(player)


class Pig:
    players = ("ann", "bob")
    initial = (0, 0, 0, 0, False)

    def __init__(self, goal):
        self.goal = goal

    def node(self, state):
        player, mine, yours, pot, rolling = state
        if mine + pot >= self.goal:
            return lost_by(1 - player)
        if rolling:
            results = [(1 - player, yours, mine, 0, False)]
            results += [(player, mine, yours, pot + face, False) for face in range(2, 7)]
            return Chance([(face, Fraction(1, 6), result) for face, result in enumerate(results, 1)])
        hold = {"hold": (1 - player, yours, mine + pot, 0, False)} if pot else {}
        return Turn(player, {"roll": (player, mine, yours, pot, True)} | hold)


class Pennies:
    players = ("even", "odd")
    initial = ()
    simultaneous = True

    def node(self, shown):
        if shown:
            return lost_by(shown[0] == shown[1])
        sides = ["heads", "tails"]
        return Simultaneous([sides, sides], {pair: pair for pair in product(sides, sides)})


class Listed:
    """Nodes in a dict. The game starts at its first key."""

    players = ("a", "b")

    def __init__(self, nodes, **members):
        self.initial = next(iter(nodes))
        self.node = lambda state: nodes[state]
        vars(self).update(members)
