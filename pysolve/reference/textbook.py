"""Minimax, alpha-beta and maxn as in a lecture: depth first, in the rules' order, with no table.

Read `yield self.minimax(...)` as a plain recursive call; `recursion.run` makes it one.
"""

from collections.abc import Iterator
from math import inf

from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, Value, simplest
from pysolve.model.options import Options
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Rules, Simultaneous, State, Turn, mover
from pysolve.model.solver import Answer, Solver
from pysolve.reference import refusals
from pysolve.reference.places import place_in
from pysolve.reference.recursion import Recursive, run

# A first move and the line after it, so that lines share their tails.
Line = tuple[Move, "Line"] | None


class Search:
    """One search of one tree, for `player`. All the others try to lower that player's payoff."""

    def __init__(self, options: Options, player: int) -> None:
        self.options = options
        self.player = player
        self.nodes = 0
        self.payoffs_cancel = True
        self._path: set[State] = set()
        self._tick = budget().tick

    def minimax(self, place: Place) -> Recursive[tuple[Value, Line]]:
        node = self.enter(place)
        value: Value = 0
        line: Line = None
        if isinstance(node, End):
            value = node.payoffs[self.player]
        elif isinstance(node, Chance):
            for move, probability, state in node.outcomes:
                result, _ = yield self.minimax(place.child(move, state))
                value += probability * result
        else:
            maximising = node.player == self.player
            for move, state in node.moves:
                result, rest = yield self.minimax(place.child(move, state))
                if line is None or (result > value if maximising else result < value):
                    value, line = result, (move, rest)
        self.leave(place)
        return value, line

    def alphabeta(
        self, place: Place, alpha: Value = -inf, beta: Value = inf
    ) -> Recursive[tuple[Value, Line]]:
        """Fail-soft: a result below the window is an upper bound, and one above it a lower bound."""
        node = self.enter(place)
        value: Value = 0
        line: Line = None
        if isinstance(node, End):
            value = node.payoffs[self.player]
        elif isinstance(node, Chance):
            for move, probability, state in node.outcomes:
                result, _ = yield self.alphabeta(place.child(move, state))
                value += probability * result
        else:
            maximising = node.player == self.player
            for move, state in node.moves:
                result, rest = yield self.alphabeta(place.child(move, state), alpha, beta)
                if line is None or (result > value if maximising else result < value):
                    value, line = result, (move, rest)
                if maximising:
                    alpha = max(alpha, value)
                else:
                    beta = min(beta, value)
                if alpha > beta or (alpha == beta and self.options.cutoff == "equal"):
                    break
        self.leave(place)
        return value, line

    def maxn(self, place: Place) -> Recursive[tuple[tuple[Exact, ...], Line]]:
        """Everyone's payoff, when each player picks the move that pays that player most."""
        node = self.enter(place)
        values: tuple[Exact, ...] = (0,) * len(place.rules.players)
        line: Line = None
        if isinstance(node, End):
            values = node.payoffs
        elif isinstance(node, Chance):
            for move, probability, state in node.outcomes:
                results, _ = yield self.maxn(place.child(move, state))
                values = tuple(
                    value + probability * result for value, result in zip(values, results, strict=True)
                )
        else:
            for move, state in node.moves:
                results, rest = yield self.maxn(place.child(move, state))
                if line is None or results[node.player] > values[node.player]:
                    values, line = results, (move, rest)
        self.leave(place)
        return values, line

    def enter(self, place: Place) -> End | Turn | Chance:
        self.nodes += 1
        self._tick()
        if place.state in self._path:
            raise refusals.cycle(self.options.algorithm, place)
        self._path.add(place.state)
        node = place.node()
        if isinstance(node, Simultaneous):
            raise refusals.simultaneous_moves(place)
        if isinstance(node, End) and sum(node.payoffs) != 0:
            self.payoffs_cancel = False
        return node

    def leave(self, place: Place) -> None:
        self._path.remove(place.state)


class TextbookSolver(Solver):
    """`options.algorithm` is minimax, alphabeta or maxn. Nodes and line are those of the mover's search."""

    engine = "python"

    def __init__(self, rules: Rules, options: Options) -> None:
        self.rules = rules
        self.options = options

    def solve(self, place: Place) -> Answer:
        place = place_in(self.rules, place)
        search = Search(self.options, mover(place.node()) or 0)
        if self.options.algorithm == "maxn":
            payoffs, line = run(search.maxn(place))
            values: list[Value] = list(payoffs)
        else:
            value, line = self._run(search, place)
            values = [value] * len(self.rules.players)
            for other in range(len(values)):
                if other == search.player:
                    continue
                if len(values) == 2 and search.payoffs_cancel:
                    values[other] = -value
                else:
                    values[other], _ = self._run(Search(self.options, other), place)
        values = [value if isinstance(value, float) else simplest(value) for value in values]
        return Answer(values, list(_moves_of(line)), search.nodes, self.options.algorithm)

    def _run(self, search: Search, place: Place) -> tuple[Value, Line]:
        return run(search.minimax(place) if self.options.algorithm == "minimax" else search.alphabeta(place))


def _moves_of(line: Line) -> Iterator[Move]:
    while line is not None:
        move, line = line
        yield move
