"""The small game trees that exercises and graded searches are made of."""

from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import NamedTuple

from pysolve.api.loading import loads
from pysolve.model.rules import Chance, End, mover, successors

OPPONENT = {"max": "min", "min": "max"}
_ODDS_OUT_OF = (2, 4, 5, 10)


class Tree(NamedTuple):
    """`value` is a leaf's payoff to max, or an inner node's estimate. Only chance has `odds`."""

    player: str
    value: int = 0
    children: tuple["Tree", ...] = ()
    odds: tuple[Fraction, ...] = ()


class Case(NamedTuple):
    """One question for a search. Where `shared`, equal subtrees are one position."""

    tree: Tree
    depth: int | None = None
    shared: bool = False


def child_path(path: str, number: int) -> str:
    return f"{path}.{number}" if path else str(number)


def in_reading_order(paths: frozenset[str]) -> list[str]:
    return sorted(paths, key=lambda path: [int(step) for step in path.split(".") if step])


def walk(tree: Tree, path: str = "") -> Iterator[tuple[str, Tree]]:
    """Every node with its path, parents first. The root's path is empty."""
    yield path, tree
    for number, child in enumerate(tree.children, 1):
        yield from walk(child, child_path(path, number))


def size(tree: Tree) -> int:
    return 1 + sum(map(size, tree.children))


def tree_text(tree: Tree, *, estimates: bool = False, usual: str = "max") -> str:
    """As in a .tree file, with a tag only where the player is not the `usual` one."""
    if not tree.children:
        return str(tree.value)
    below = OPPONENT.get(tree.player, usual)
    parts = [tree_text(child, estimates=estimates, usual=below) for child in tree.children]
    if tree.odds:
        parts = [f"{odds}: {part}" for odds, part in zip(tree.odds, parts, strict=True)]
    tag = "" if tree.player == usual else tree.player
    estimate = f" ~{tree.value} " if estimates else ""
    return f"{tag}{estimate}[{', '.join(parts)}]".lstrip()


def read_tree(text: str) -> Tree:
    """A tree of max, min and chance with whole payoffs, from the text of a .tree file."""
    rules = loads(text, format="tree", name="the exercise")._session.rules

    def convert(state: int) -> Tree:
        node = rules.node(state)
        if isinstance(node, End):
            return Tree("max", int(node.payoffs[0]))
        children = tuple(convert(result) for _, result in successors(node))
        if isinstance(node, Chance):
            return Tree("chance", 0, children, tuple(Fraction(odds) for _, odds, _ in node.outcomes))
        return Tree(rules.players[mover(node) or 0], 0, children)

    return convert(rules.initial)


def random_odds(random: Random, count: int) -> tuple[Fraction, ...]:
    """Probabilities that are easy to work with by hand."""
    whole = random.choice([whole for whole in _ODDS_OUT_OF if whole >= count] or [count])
    marks = [0, *sorted(random.sample(range(1, whole), count - 1)), whole]
    return tuple(Fraction(marks[index + 1] - marks[index], whole) for index in range(count))
