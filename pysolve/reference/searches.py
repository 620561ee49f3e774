"""Minimax, alpha-beta and maxn as in a lecture: depth first, and with no table.

Read `yield self.minimax(...)` as a plain recursive call; `recursion.run` makes it one.
"""

import time
from collections.abc import Hashable, Sequence
from fractions import Fraction
from math import inf

from pysolve.model import trace
from pysolve.model.limits import budget
from pysolve.model.numbers import Exact, Value
from pysolve.model.place import Place
from pysolve.reference import refusals
from pysolve.reference.limited import Fork, Leaf, SearchTree
from pysolve.reference.recursion import Recursive

# The result of a first move and the line after it, so that lines share their tails.
Line = tuple[Place, "Line"] | None


class OutOfTime(Exception):
    """The deadline of one round of deepening has passed."""


class Search:
    """One search of one tree, for `player`. All the others try to lower that player's payoff."""

    def __init__(
        self,
        tree: SearchTree,
        player: int,
        bounds: tuple[Exact, Exact] | None = None,
        deadline: float = inf,
        record: bool = False,
    ) -> None:
        self.tree = tree
        self.player = player
        self.bounds = bounds
        self.nodes = self.leaves = 0
        self.payoffs_cancel = True
        self.cut_short = {"depth": 0, "symmetry": 0, "threshold": 0, "keep": 0}
        self.events: list[trace.Event] = []
        self._distinct: dict[Hashable, trace.Event] = {}
        self._record = record
        self._deadline = deadline
        self._path: dict[Hashable, None] = {}
        self._tick = budget().tick

    def minimax(self, place: Place) -> Recursive[tuple[Value, Line]]:
        node = self._enter(place)
        value: Value = 0
        line: Line = None
        if isinstance(node, Leaf):
            value = node.payoffs[self.player]
        elif node.player is None:
            for (_, child), probability in zip(node.branches, node.odds, strict=True):
                result, _ = yield self.minimax(child)
                value += probability * result
        else:
            maximising = node.player == self.player
            for _, child in node.branches:
                result, rest = yield self.minimax(child)
                if line is None or (result > value if maximising else result < value):
                    value, line = result, (child, rest)
        self._leave(value)
        return value, line

    def alphabeta(
        self, place: Place, alpha: Value = -inf, beta: Value = inf
    ) -> Recursive[tuple[Value, Line]]:
        """Fail-soft: a result below the window is an upper bound, and one above it a lower bound."""
        node = self._enter(place)
        window = alpha, beta
        value: Value = 0
        line: Line = None
        if isinstance(node, Leaf):
            value = node.payoffs[self.player]
        elif node.player is None and self.bounds:
            value = yield self._star1(node, alpha, beta, *self.bounds)
        elif node.player is None:
            for (_, child), probability in zip(node.branches, node.odds, strict=True):
                result, _ = yield self.alphabeta(child)
                value += probability * result
        else:
            maximising = node.player == self.player
            for _, child in node.branches:
                result, rest = yield self.alphabeta(child, alpha, beta)
                if line is None or (result > value if maximising else result < value):
                    value, line = result, (child, rest)
                if maximising:
                    alpha = max(alpha, value)
                else:
                    beta = min(beta, value)
                if self._closed(alpha, beta):
                    break
        self._leave(value, *window)
        return value, line

    def _star1(self, node: Fork, alpha: Value, beta: Value, low: Exact, high: Exact) -> Recursive[Value]:
        """A chance node, which stops once the outcomes to come cannot bring it back into the window."""
        total: Exact = 0
        unseen: Exact = 1
        for (_, child), probability in zip(node.branches, node.odds, strict=True):
            unseen -= probability
            window = [
                edge if isinstance(edge, float) else Fraction(edge - total - unseen * rest) / probability
                for edge, rest in ((alpha, high), (beta, low))
                if probability
            ]
            result, _ = yield self.alphabeta(child, *window)
            total += probability * result
            least: Exact = total + unseen * low
            most: Exact = total + unseen * high
            if self._closed(alpha, most):
                return most
            if self._closed(least, beta):
                return least
        return total

    def maxn(self, place: Place) -> Recursive[tuple[Sequence[Value], Line]]:
        """Everyone's payoff, when each player picks the move that pays that player most."""
        node = self._enter(place)
        values: Sequence[Value] = [0] * len(place.rules.players)
        line: Line = None
        if isinstance(node, Leaf):
            values = node.payoffs
        elif node.player is None:
            for (_, child), probability in zip(node.branches, node.odds, strict=True):
                results, _ = yield self.maxn(child)
                values = [value + probability * result for value, result in zip(values, results, strict=True)]
        else:
            for _, child in node.branches:
                results, rest = yield self.maxn(child)
                if line is None or results[node.player] > values[node.player]:
                    values, line = results, (child, rest)
        self._path.popitem()
        if self._record:
            self._note("payoffs", tuple(values), None if isinstance(node, Leaf) else node.player)
        return values, line

    def _closed(self, alpha: Value, beta: Value) -> bool:
        return alpha > beta or (alpha == beta and self.tree.options.cutoff == "equal")

    def _enter(self, place: Place) -> Leaf | Fork:
        self.nodes += 1
        self._tick()
        if time.monotonic() > self._deadline:
            raise OutOfTime
        depth = len(self._path)
        key = self.tree.key(place, depth)
        if key in self._path:
            raise refusals.cycle(self.tree.options.algorithm, place)
        self._path[key] = None
        node = self.tree.expand(place, depth)
        if isinstance(node, Leaf):
            self.leaves += 1
            self.payoffs_cancel = self.payoffs_cancel and node.cancels
            self.cut_short["depth"] += node.estimated
        else:
            for _, reason in node.dropped:
                self.cut_short[reason] += 1
        if self._record:
            self._record_entry(place, node)
        return node

    def _record_entry(self, place: Place, node: Leaf | Fork) -> None:
        if self.nodes > trace.MAX_NODES:
            raise trace.too_large()
        if len(self._path) > trace.MAX_DEPTH + 1:
            raise trace.too_deep(place.played())
        kind = kind_of(node, self.player)
        if isinstance(node, Leaf):
            self._note("open", kind, (), (), ())
        else:
            numbers = tuple(number for number, _ in node.branches)
            self._note("open", kind, numbers, tuple(node.odds), tuple(node.dropped))

    def _note(self, *event: Hashable) -> None:
        # A long search repeats a few events over and over, so equal ones are one object.
        self.events.append(self._distinct.setdefault(event, event))

    def _leave(self, value: Value, alpha: Value = -inf, beta: Value = inf) -> None:
        self._path.popitem()
        if self._record:
            self._note("close", value, alpha, beta)


def kind_of(node: Leaf | Fork, player: int) -> trace.Kind:
    """The kind of node in a search for `player`."""
    if isinstance(node, Leaf):
        return "estimate" if node.estimated else "end"
    return "chance" if node.player is None else "max" if node.player == player else "min"
