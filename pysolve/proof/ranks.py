"""How many moves one side needs to force play into a set of positions."""

from collections.abc import Callable, Collection, Iterable, Sequence

from pysolve.model.limits import budget


def ranks_towards(
    goals: Iterable[int], following: Sequence[Collection[int]], needs_all: Callable[[int], bool]
) -> dict[int, int]:
    """Goals have rank 0. Any other position is one above its lowest successor, or its highest if `needs_all`.

    Positions from which the goals cannot be forced are left out.
    """
    before: list[list[int]] = [[] for _ in following]
    for position, successors in enumerate(following):
        for successor in successors:
            before[successor].append(position)
    awaited = [len(successors) if needs_all(position) else 1 for position, successors in enumerate(following)]
    ranks = dict.fromkeys(goals, 0)
    reached = list(ranks)
    limits = budget()
    for position in reached:
        limits.tick(0)
        for earlier in before[position]:
            awaited[earlier] -= 1
            if awaited[earlier] == 0 and earlier not in ranks:
                ranks[earlier] = ranks[position] + 1
                reached.append(earlier)
    return ranks
