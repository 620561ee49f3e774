"""How large a game is. Each position is visited once, however many plays pass through it."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pysolve.graphs.explore import END, Graph, nodes_at
from pysolve.model.errors import InputError, NotApplicable
from pysolve.model.limits import budget
from pysolve.model.place import Place
from pysolve.model.rules import State, successors

MAX_DEPTH = 1_000_000
MAX_DIGITS = 200_000
_MAX_BITS = math.ceil(MAX_DIGITS * math.log2(10))

# None is a number of more than MAX_DIGITS digits.
Huge = int | None


@dataclass(frozen=True)
class Strategies:
    """A full strategy chooses at every turn of the player; a reduced one only at those it can reach."""

    reduced: Huge
    full: Huge


class Census:
    """The counts of all that can follow a position. Moves of probability 0 count too."""

    def __init__(self, start: Place) -> None:
        self._rules = start.rules
        self._graph = graph = Graph(start.rules, impossible=True)
        self.positions = sum(1 for _ in graph.explore(start))
        self._children_first: list[int] = []
        self.has_cycle = False
        for component in graph.components():
            self.has_cycle = self.has_cycle or graph.is_cycle(component)
            self._children_first += component

    def tree_size(self) -> tuple[int, int] | None:
        """The number of plays and the number of nodes, or None if a cycle makes the tree infinite."""
        if self.has_cycle:
            return None
        graph, tick = self._graph, budget().tick
        arrivals = [1] + [0] * (len(graph) - 1)
        plays = nodes = 0
        for position in reversed(self._children_first):
            tick(0)
            count, arrivals[position] = arrivals[position], 0
            nodes += count
            if graph.owner[position] == END:
                plays += count
            for child in graph.children[position]:
                arrivals[child] += count
        return plays, nodes

    def up_to_symmetry(self) -> int:
        if not (self._rules.traits.symmetry or self._rules.traits.swaps):
            return self.positions
        keys, tick = set(), budget().tick
        for place in self._graph.places:
            tick(0)
            keys.add(place.ask(self._rules.orbit))
        return len(keys)

    def strategies(self, player: int) -> Strategies:
        """For a game in which the players take turns and see everything."""
        graph, tick = self._graph, budget().tick
        if self.has_cycle:
            message = "strategies cannot be counted in a game with a cycle: its tree is infinite"
            raise NotApplicable(message, hint="leave out --strategies to count positions, or use --depth")
        reduced: list[Huge] = [1] * len(graph)
        full: list[Huge] = [1] * len(graph)
        for position in self._children_first:
            tick(0)
            children = graph.children[position]
            own = graph.owner[position] == player
            reduced[position] = (_sum if own else product)([reduced[child] for child in children])
            full[position] = product([len(children) if own else 1, *(full[child] for child in children)])
        return Strategies(reduced[0], full[0])


def sequences(start: Place, depth: int) -> list[int]:
    """How many move sequences have length 1, ..., `depth`, finished or not."""
    if isinstance(depth, bool) or not isinstance(depth, int) or not 0 <= depth <= MAX_DEPTH:
        raise InputError(f"depth must be a whole number from 0 to {MAX_DEPTH:,}, not {depth!r}")
    totals: list[int] = []
    places, arrivals = [start], Counter([start.state])
    while places and len(totals) < depth:
        following: list[Place] = []
        ways: Counter[State] = Counter()
        total = 0
        for place, node in nodes_at(start.rules, places):
            moves, count = successors(node), arrivals[place.state]
            total += count * len(moves)
            for move, state in moves if len(totals) + 1 < depth else ():
                if state not in ways:
                    following.append(place.child(move, state))
                ways[state] += count
        totals.append(total)
        places, arrivals = following, ways
    return totals + [0] * (depth - len(totals))


def _sum(terms: Sequence[Huge]) -> Huge:
    return None if None in terms else sum(filter(None, terms))


def product(factors: Iterable[Huge]) -> Huge:
    total = 1
    for factor in factors:
        if factor is None or total.bit_length() + factor.bit_length() - 2 >= _MAX_BITS:
            return None
        total *= factor
    return total
