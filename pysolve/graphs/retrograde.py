"""Retrograde analysis: list every position, then value each strong component after all that it reaches."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, TypeVar

from pysolve.graphs.explore import CHANCE, END, Graph
from pysolve.model.numbers import Exact, simplest
from pysolve.model.place import Place
from pysolve.model.rules import Rules

T = TypeVar("T")


class BottomUp(ABC):
    """`values` has a list for each player, by position. The graph grows as new starts are asked about."""

    def __init__(self, rules: Rules) -> None:
        self.graph = Graph(rules)
        self._columns: list[tuple[list[Any], Any]] = []
        self.values: list[list[Exact]] = [self._column(0) for _ in rules.players]

    def settle(self, place: Place) -> int:
        """Value this position and all that it reaches, and give its number. A stop leaves no trace."""
        graph, first = self.graph, len(self.graph)
        if place.state in graph.number:
            return graph.number[place.state]
        try:
            for position in graph.explore(place):
                self._admit(position)
            for column, blank in self._columns:
                column[first:] = [blank] * (len(graph) - first)
            for component in graph.components(first):
                self._settle_component(component)
        except BaseException:
            graph.forget_from(first)
            raise
        return first

    def _column(self, blank: T) -> list[T]:
        """A list that is kept as long as the graph, with `blank` at each new position."""
        self._columns.append(([], blank))
        return self._columns[-1][0]

    def _admit(self, position: int) -> None:  # noqa: B027
        """May refuse a position as soon as it is found."""

    @abstractmethod
    def _settle_component(self, members: Sequence[int]) -> None:
        """Store the values of positions that reach each other."""

    def _backed_up(self, position: int, player: int) -> Exact:
        """The player's value at an end, a chance node or a turn, against all the others together."""
        graph, values = self.graph, self.values[player]
        owner, weights = graph.owner[position], graph.weights[position]
        if owner == END:
            return weights[player]
        results = [values[child] for child in graph.children[position]]
        if owner == CHANCE:
            return simplest(sum(p * result for p, result in zip(weights, results, strict=True)))
        return max(results) if owner == player else min(results)
