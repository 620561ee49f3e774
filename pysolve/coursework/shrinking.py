"""From a tree on which a search goes wrong to one from which nothing more can be taken."""

from collections.abc import Callable, Iterator

from pysolve.coursework import faulty_searches
from pysolve.coursework.trees import OPPONENT, Case, Tree, size, walk


def shrink(case: Case, still_fails: Callable[[Case], bool]) -> Case:
    """Players keep their turns, so that the result is a tree that the suite could have held."""
    tried = {case}
    while True:
        for simpler in sorted(_simpler(case), key=_weight):
            if simpler not in tried and _weight(simpler) < _weight(case):
                tried.add(simpler)
                if still_fails(simpler):
                    case = simpler
                    break
        else:
            return case


def _weight(case: Case) -> tuple[int, int, int]:
    return size(case.tree), case.depth or 0, sum(abs(node.value) for _, node in walk(case.tree))


def _simpler(case: Case) -> Iterator[Case]:
    yield case._replace(tree=_renumbered(case.tree))
    if case.depth and case.depth > 1:
        yield case._replace(depth=case.depth - 1)
    turns = {"": case.tree.player}
    for path, node in walk(case.tree):
        turn = turns[path] = node.player if node.player in OPPONENT else _turn_below(path, turns, case.tree)
        if path and node.children and not node.odds:
            depth = case.depth and max(1, case.depth - path.count(".") - 1)
            yield Case(node, depth, case.shared)
        for new in _replacements(node, turn):
            if path or (new.children and not new.odds):
                changed = _everywhere(case.tree, node, new) if case.shared else _at(case.tree, path, new)
                yield case._replace(tree=changed)


def _turn_below(path: str, turns: dict[str, str], root: Tree) -> str:
    """Who moves after the chance node at this path."""
    parent = path.rpartition(".")[0]
    return turns[parent] if dict(walk(root))[parent].odds else OPPONENT[turns[parent]]


def _replacements(node: Tree, turn: str) -> Iterator[Tree]:
    if not node.children:
        return
    yield Tree(turn, round(faulty_searches.run(Case(node)).value))
    yield Tree(turn, node.value)
    yield from (below for path, below in walk(node) if path and below.children and below.player == turn)
    for index in range(len(node.children) if len(node.children) > 1 else 0):
        odds = node.odds[:index] + node.odds[index + 1 :]
        children = node.children[:index] + node.children[index + 1 :]
        yield node._replace(children=children, odds=tuple(each / sum(odds) for each in odds))


def _at(tree: Tree, path: str, new: Tree) -> Tree:
    if not path:
        return new
    step, _, rest = path.partition(".")
    children = list(tree.children)
    children[int(step) - 1] = _at(children[int(step) - 1], rest, new)
    return tree._replace(children=tuple(children))


def _everywhere(tree: Tree, old: Tree, new: Tree) -> Tree:
    if tree == old:
        return new
    return tree._replace(children=tuple(_everywhere(child, old, new) for child in tree.children))


def _renumbered(tree: Tree) -> Tree:
    """The smallest payoffs that keep their order and their signs."""
    values = sorted({0} | {node.value for _, node in walk(tree) if not node.children})
    small = {value: rank - values.index(0) for rank, value in enumerate(values)}

    def renumber(node: Tree) -> Tree:
        return node._replace(value=small.get(node.value, 0), children=tuple(map(renumber, node.children)))

    return renumber(tree)
