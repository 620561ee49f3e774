"""Attractors: the positions from which one side can force play into a set, and in how many moves."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from pysolve.model.limits import budget


class Attractor:
    """The other side moves where `opposed` holds. Play stops at a position that is no key of `children`."""

    def __init__(self, children: Mapping[int, Collection[int]], opposed: Callable[[int], bool]) -> None:
        self._parents = parents_in(children)
        # How many more of its moves must lead in before a position is attracted. Once it is, 0 or less.
        self._waiting = {p: len(moves) if opposed(p) else 1 for p, moves in children.items()}

    def towards(self, targets: Iterable[int]) -> dict[int, int]:
        """Each attracted position with its distance, nearest first: one side hurries, the other holds out.

        A further call adds targets that are not yet attracted, and gives only the positions that they add.
        """
        tick, waiting = budget().tick, self._waiting
        distances = dict.fromkeys(targets, 0)
        waiting.update(distances)
        queue = list(distances)
        for position in queue:
            tick(0)
            for parent in self._parents.get(position, ()):
                waiting[parent] -= 1
                if waiting[parent] == 0:
                    distances[parent] = distances[position] + 1
                    queue.append(parent)
        return distances


def parents_in(children: Mapping[int, Iterable[int]]) -> defaultdict[int, list[int]]:
    """The graph reversed. A parent is listed once for each of its moves to the child."""
    parents = defaultdict(list)
    for position, following in children.items():
        for child in following:
            parents[child].append(position)
    return parents
