"""Every position that can be reached, numbered in breadth-first order."""

from collections.abc import Iterator, Sequence

from pysolve.graphs.components import strong_components
from pysolve.model.errors import RuleError
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Node, Rules, State, Turn, successors

# The owners of the positions that belong to no one player.
END, CHANCE, EVERYONE = -1, -2, -3
BATCH = 256


def nodes_at(rules: Rules, places: Sequence[Place]) -> Iterator[tuple[Place, Node]]:
    """Each place with its node, asked for in batches. A fault names the moves that reach it."""
    tick = budget().tick
    for first in range(0, len(places), BATCH):
        batch = places[first : first + BATCH]
        for place, node in zip(batch, rules.nodes([place.state for place in batch]), strict=True):
            if isinstance(node, RuleError):
                raise node.reached_by(place.played())
            tick()
            yield place, node


class Graph:
    """Lists indexed by position. Outcomes of probability 0 are left out unless `impossible` is set."""

    def __init__(self, rules: Rules, impossible: bool = False) -> None:
        self.rules = rules
        self.number: dict[State, int] = {}
        self.places: list[Place] = []
        self.owner: list[int] = []
        self.children: list[Sequence[int]] = []
        # The payoffs of an end, or the probabilities of a chance node's children.
        self.weights: list[Sequence[Exact]] = []
        self._impossible = impossible

    def __len__(self) -> int:
        return len(self.places)

    def explore(self, start: Place) -> Iterator[int]:
        """Add what `start` reaches, giving each new position once its children are known."""
        if start.state not in self.number:
            self._add(start)
        while batch := self.places[len(self.owner) : len(self.owner) + BATCH]:
            for place, node in nodes_at(self.rules, batch):
                self._expand(place, node)
                yield len(self.owner) - 1

    def fits(self, start: Place, limit: int) -> bool:
        """Add all that `start` reaches, unless the graph would then have more than `limit` positions."""
        first = len(self)
        if all(len(self) <= limit for _ in self.explore(start)):
            return True
        self.forget_from(first)
        return False

    def forget_from(self, first: int) -> None:
        """Undo an exploration that was cut short."""
        for place in self.places[first:]:
            self.number.pop(place.state, None)
        del self.places[first:], self.owner[first:], self.children[first:], self.weights[first:]

    def components(self, first: int = 0) -> Iterator[list[int]]:
        """The sets of positions from `first` on that reach each other, children first."""
        return strong_components(dict(enumerate(self.children[first:], first)))

    def is_cycle(self, component: Sequence[int]) -> bool:
        return len(component) > 1 or component[0] in self.children[component[0]]

    def _add(self, place: Place) -> int:
        self.places.append(place)
        number = self.number[place.state] = len(self.places) - 1
        return number

    def _expand(self, place: Place, node: Node) -> None:
        moves: Sequence[tuple[Move, State]]
        if isinstance(node, Chance):
            outcomes = [outcome for outcome in node.outcomes if outcome[1] or self._impossible]
            moves = [(move, state) for move, _, state in outcomes]
            self.owner.append(CHANCE)
            self.weights.append(tuple(probability for _, probability, _ in outcomes))
        else:
            moves = successors(node)
            self.owner.append(
                node.player if isinstance(node, Turn) else END if isinstance(node, End) else EVERYONE
            )
            self.weights.append(node.payoffs if isinstance(node, End) else ())
        children = []
        for move, state in moves:
            number = self.number.get(state)
            children.append(self._add(place.child(move, state)) if number is None else number)
        self.children.append(tuple(children))
