"""The strongly connected components of a graph, by Tarjan's algorithm without recursion."""

from collections.abc import Iterator, Mapping, Sequence

from pysolve.model.limits import budget


def strong_components(children: Mapping[int, Sequence[int]]) -> Iterator[list[int]]:
    """Each component comes after all that it reaches. Children that are not keys are ignored."""
    tick = budget().tick
    unseen, finished = -1, len(children)
    # The lowest height on the stack `unfinished` that each position is known to reach.
    low = dict.fromkeys(children, unseen)
    for root in children:
        if low[root] != unseen:
            continue
        low[root] = 0
        unfinished = [root]
        path = [(root, 0, iter(children[root]))]
        while path:
            position, height, remaining = path[-1]
            for child in remaining:
                reached = low.get(child, finished)
                if reached == unseen:
                    low[child] = len(unfinished)
                    path.append((child, len(unfinished), iter(children[child])))
                    unfinished.append(child)
                    break
                low[position] = min(low[position], reached)
            else:
                tick(0)
                path.pop()
                if low[position] < height:
                    low[path[-1][0]] = min(low[path[-1][0]], low[position])
                    continue
                component = unfinished[height:]
                del unfinished[height:]
                low.update(dict.fromkeys(component, finished))
                yield component
