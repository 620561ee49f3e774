"""Every position that can be reached, numbered in breadth-first order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf

from pysolve.graphs.components import strong_components
from pysolve.model.errors import RuleError
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Node, Rules, Simultaneous, State, Turn, successors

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


class Walk:
    """Breadth first, so each place is reached by a shortest play. The caller says which moves to follow."""

    def __init__(self, *starts: Place) -> None:
        self.places = list(starts)
        self.number: dict[State, int] = {place.state: number for number, place in enumerate(starts)}
        # Only the places that have been expanded have an entry.
        self.children: list[Sequence[int]] = []

    def __len__(self) -> int:
        return len(self.places)

    def add(self, place: Place) -> int:
        number = self.number.setdefault(place.state, len(self.places))
        if number == len(self.places):
            self.places.append(place)
        return number

    def batches(self, limit: float = inf, size: int = BATCH) -> Iterator[list[Place]]:
        """The places to `expand` next, in order, until none is left or more than `limit` are known."""
        while len(self) <= limit and (batch := self.places[len(self.children) : len(self.children) + size]):
            yield batch

    def expand(self, moves: Iterable[tuple[Move, State]]) -> Sequence[int]:
        """Follow these moves from the first place not yet expanded, and give the numbers of the results."""
        place, known = self.places[len(self.children)], self.number.get
        children = [self.add(place.child(move, s)) if (n := known(s)) is None else n for move, s in moves]
        self.children.append(tuple(children))
        return children


class Graph(Walk):
    """Lists indexed by position. Outcomes of probability 0 are left out unless `impossible` is set."""

    def __init__(self, rules: Rules, impossible: bool = False) -> None:
        super().__init__()
        self.rules = rules
        self.owner: list[int] = []
        # The payoffs of an end, the probabilities of chance, or how many moves each player has at once.
        self.weights: list[Sequence[Exact]] = []
        self._impossible = impossible

    def explore(self, start: Place) -> Iterator[int]:
        """Add what `start` reaches, giving each new position once its children are known."""
        self.add(start)
        for batch in self.batches():
            for _, node in nodes_at(self.rules, batch):
                self._enter(node)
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

    def _enter(self, node: Node) -> None:
        weights: Sequence[Exact] = ()
        match node:
            case Turn():
                owner = node.player
            case End():
                owner, weights = END, node.payoffs
            case Chance():
                node = Chance([outcome for outcome in node.outcomes if outcome[1] or self._impossible])
                owner, weights = CHANCE, tuple(probability for _, probability, _ in node.outcomes)
            case Simultaneous():
                owner, weights = EVERYONE, tuple(map(len, node.choices))
        self.owner.append(owner)
        self.weights.append(weights)
        self.expand(successors(node))


def line_from(place: Place, choose: Callable[[Place, Turn], Move], whole: bool) -> list[Move]:
    """The chosen move or, if `whole`, all that follow it until the turns stop or a position repeats."""
    tick = budget().tick
    line: list[Move] = []
    passed = set()
    while (whole or not line) and place.state not in passed and isinstance(node := place.node(), Turn):
        tick(0)
        passed.add(place.state)
        line.append(choose(place, node))
        place = place.child(line[-1], dict(node.moves)[line[-1]])
    return line
