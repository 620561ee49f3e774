"""Whether two positions start the same game when the names of moves are ignored (bisimilarity)."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from pysolve.graphs.attractor import parents_in
from pysolve.graphs.explore import Walk, nodes_at
from pysolve.model.limits import budget
from pysolve.model.numbers import Exact
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Node, Simultaneous, Turn, successors


@dataclass(frozen=True)
class Likeness:
    positions: int
    # No difference shows within this many moves. It is infinite if the games are the same.
    depth: float
    # Positions, after as many moves on each side, that differ at once.
    apart: tuple[Place, Place] | None = None
    # False where simultaneous moves were met: their results are matched, but not their rows and columns.
    thorough: bool = True


def compare_shapes(
    left: Place,
    right: Place,
    limit: int,
    adapt: Callable[[int, Node], Node] = lambda side, node: node,
    count_moves: bool = True,
) -> Likeness:
    """Look at up to `limit` positions on each side. `adapt` may rewrite the nodes of side 0 or 1.

    Without `count_moves`, two moves that lead to the same game are as good as one.
    """
    shapes = _Shapes(count_moves)
    horizon = shapes.explore(left, limit, lambda node: adapt(0, node))
    other = len(shapes.places)
    horizon = min(horizon, shapes.explore(right, limit, lambda node: adapt(1, node)))
    parted = shapes.refine(other, horizon)
    if parted is None:
        return Likeness(other, horizon, thorough=not shapes.simultaneous)
    ours, theirs = shapes.witness(0, other)
    return Likeness(other, parted - 1, (ours, theirs))


def first_unlike(
    start: Place, pairs: Iterable[tuple[Place, Place]]
) -> tuple[Place, Place, tuple[Place, Place]] | None:
    """The first of these pairs of positions, in one finite game, that are different games, and where."""
    shapes = _Shapes(count_moves=False)
    shapes.explore(start, math.inf, lambda node: node)
    # A position never parts from itself, so this goes on until every class is final.
    shapes.refine(0, math.inf)
    numbers = {place.state: number for number, place in enumerate(shapes.places)}
    for left, right in pairs:
        ours, theirs = numbers.get(left.state), numbers.get(right.state)
        if ours is not None and theirs is not None and shapes.parting(ours, theirs) < math.inf:
            return left, right, shapes.witness(ours, theirs)
    return None


class _Shapes:
    """Both games in one graph. After round k, positions share a class if they agree for k more moves."""

    def __init__(self, count_moves: bool) -> None:
        self.places: list[Place] = []
        self.simultaneous = False
        self._count_moves = count_moves
        self._labels: list[Hashable] = []
        self._children: list[list[int]] = []
        self._odds: dict[int, list[Exact]] = {}
        # For each position, the rounds in which its class changed, with the new classes.
        self._history: list[list[tuple[int, int]]] = []

    def explore(self, start: Place, limit: float, adapt: Callable[[Node], Node]) -> float:
        """Add one side, and say to how many moves from its start every position was seen."""
        first, walk = len(self.places), Walk(start)
        for batch in walk.batches(limit):
            for _, given in nodes_at(start.rules, batch):
                position, node = len(self._labels), adapt(given)
                self._labels.append(self._label(node))
                if isinstance(node, Chance):
                    node = Chance([outcome for outcome in node.outcomes if outcome[1]])
                    self._odds[position] = [probability for _, probability, _ in node.outcomes]
                self._children.append([first + child for child in walk.expand(successors(node))])
                self.simultaneous |= isinstance(node, Simultaneous)
        self.places += walk.places
        unseen = len(self.places) - len(self._labels)
        self._labels += [None] * unseen
        self._children += [[]] * unseen
        return len(self.places[-unseen].played()) - len(start.played()) - 1 if unseen else math.inf

    def refine(self, other: int, horizon: float) -> int | None:
        """The round that parts position 0 from `other`, if one does before the horizon."""
        tick = budget().tick
        numbers: dict[Hashable, int] = {}
        classes = [numbers.setdefault(label, len(numbers)) for label in self._labels]
        self._history = [[(0, number)] for number in classes]
        sizes = Counter(classes)
        parents = parents_in(dict(enumerate(self._children)))
        # Only the parents of a position whose class has just changed can part from their class.
        doubtful: Iterable[int] = range(len(classes))
        rounds = 0
        while classes[0] == classes[other]:
            if not doubtful or rounds >= horizon:
                return None
            rounds += 1
            splits: dict[int, dict[Hashable, list[int]]] = defaultdict(lambda: defaultdict(list))
            for position in doubtful:
                tick(0)
                splits[classes[position]][frozenset(self._reach(position, rounds - 1).items())].append(
                    position
                )
            doubtful = set()
            for old, split in splits.items():
                groups = sorted(split.values(), key=len)
                if sum(map(len, groups)) == sizes[old]:
                    groups.pop()
                for group in groups:
                    new = len(sizes)
                    sizes[old], sizes[new] = sizes[old] - len(group), len(group)
                    for position in group:
                        classes[position] = new
                        self._history[position].append((rounds, new))
                        doubtful.update(parents[position])
        return rounds

    def witness(self, left: int, right: int) -> tuple[Place, Place]:
        """Follow, on each side, a move that the other side matches for longest but not for ever."""
        places = [self.places[left], self.places[right]]
        while rounds := int(self.parting(left, right)):
            ours, theirs = self._reach(left, rounds - 1), self._reach(right, rounds - 1)
            surplus = [
                [
                    c
                    for c in self._children[p]
                    if more[self._class(c, rounds - 1)] > less[self._class(c, rounds - 1)]
                ]
                for p, more, less in ((left, ours, theirs), (right, theirs, ours))
            ]
            pairs = [
                (a, b)
                for a in surplus[0] or self._children[left]
                for b in surplus[1] or self._children[right]
            ]
            chosen = max(pairs, key=lambda pair: self.parting(*pair))
            for side, child in enumerate(chosen):
                state = self.places[child].state
                places[side] = next(place for place in places[side].children() if place.state == state)
            left, right = chosen
        return places[0], places[1]

    def _label(self, node: Node) -> Hashable:
        match node:
            case End():
                return "end", tuple(node.payoffs)
            case Turn():
                return "turn", node.player, self._count_moves and len(node.moves)
            case Simultaneous():
                return "all", tuple(map(len, node.choices))
        return "chance", self._count_moves and tuple(
            sorted(probability for _, probability, _ in node.outcomes)
        )

    def _reach(self, position: int, rounds: int) -> dict[int, Exact]:
        """For each class, the probability of moving into it, or the number of moves that do."""
        reach: dict[int, Exact] = defaultdict(int)
        children = self._children[position]
        for child, weight in zip(children, self._odds.get(position) or [1] * len(children), strict=True):
            number = self._class(child, rounds)
            reach[number] = reach[number] + weight if self._count_moves or position in self._odds else 1
        return reach

    def _class(self, position: int, rounds: int) -> int:
        history = self._history[position]
        return history[bisect_right(history, (rounds, math.inf)) - 1][1]

    def parting(self, left: int, right: int) -> float:
        """The round in which two positions fell into different classes."""
        changes = sorted(rounds for position in (left, right) for rounds, _ in self._history[position])
        return next((r for r in changes if self._class(left, r) != self._class(right, r)), math.inf)
