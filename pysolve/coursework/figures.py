"""The pictures on worksheets and feedback, in parts that are legible on A4."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from markupsafe import Markup

from pysolve.api.answers.tracing import Trace
from pysolve.api.loading import loads
from pysolve.coursework.marks import Counterexample
from pysolve.coursework.trees import child_path
from pysolve.render.picture import Item, Picture
from pysolve.render.svg import svg

# In pixels. Across a landscape page, a payoff is then printed at 8 points or more.
_WIDEST = 1340
_NARROWEST_LEAF = 36
_ALWAYS_FITS = 8
_DRAWN_NODES = 2100
_NAMED_DEPTH = 4
_BOARD_SCALE = 3


@dataclass(frozen=True)
class Figure:
    heading: str
    picture: Picture
    wrong: frozenset[Item] = frozenset()
    scale: float = 1

    @property
    def width(self) -> float:
        return float(str(self.svg).partition(' width="')[2].partition('"')[0])

    @cached_property
    def svg(self) -> Markup:
        """The renderer escapes its own text, and draws the items in the order of `walk`."""
        items = self.picture.root.walk()
        drawn = svg(self.picture, scale=self.scale)
        return Markup(
            re.sub('<g class="item', lambda g: g[0] + " wrong" * (next(items) in self.wrong), drawn)
        )


@dataclass(frozen=True)
class Drawing:
    figures: list[Figure]
    caption: list[str]


def searched(tree: str, cutoff: str | None, algorithm: str | None = None, depth: int | None = None) -> Trace:
    game = loads(tree, format="tree")
    return game.trace(engine="python", fold=_DRAWN_NODES, algorithm=algorithm, cutoff=cutoff, depth=depth)


def exercise_drawing(trace: Trace, *, blank: bool) -> Drawing:
    """Leaves have their names under them. Where those would be long, the moves are numbered."""
    picture = trace._picture(blank, "")
    items = dict(_paths(picture.root))
    deep = max(path.count(".") for path in items) >= _NAMED_DEPTH
    for path, item in items.items():
        if deep and path:
            item.edge = ": ".join(filter(None, [path.rpartition(".")[2], item.edge]))
        elif not item.children:
            item.footnote = path
    return Drawing(_figures(picture.root), [] if blank else list(picture.caption))


def counterexample_drawing(example: Counterexample) -> Drawing:
    """The correct search with the student's wrong leaves marked on it, or else the board."""
    if example.tree is None:
        if not (cells := example.board or _grid(example.position or "")):
            return Drawing([], [])
        board = Picture(Item(shape="plain", board=cells))
        return Drawing([Figure("", board, scale=_BOARD_SCALE)], [])
    picture = searched(example.tree, example.cutoff, example.algorithm, example.depth)._picture(False, "")
    items, wrong = dict(_paths(picture.root)), set()
    for paths, sign in ((example.missed, "−"), (example.extra, "+")):
        for path in paths:
            # A leaf past the depth limit is not drawn, so the node above it stands for it.
            drawn = path
            while drawn not in items:
                drawn = drawn.rpartition(".")[0]
            item = items[drawn]
            item.footnote = f"{item.footnote * (item in wrong)} {sign}{path or 'root'}".strip()
            wrong.add(item)
    key = ["red with −: a leaf that the search reads, and you do not"] * bool(example.missed)
    key += ["red with +: a leaf that you read, and the search does not"] * bool(example.extra)
    return Drawing(_figures(picture.root, frozenset(wrong)), [*key, *picture.caption])


def _paths(item: Item, path: str = "") -> Iterator[tuple[str, Item]]:
    yield path, item
    for number, child in enumerate(item.children, 1):
        yield from _paths(child, child_path(path, number))


def _grid(position: str) -> list[list[str]] | None:
    """The cells of a position that is printed as rows of equally many short marks."""
    lines = position.strip().splitlines()
    rows = [line.split() if " " in position.strip() else list(line) for line in lines]
    if len(rows) < 2 or len({len(row) for row in rows}) > 1 or any(line[:1] == " " for line in lines):
        return None
    if len(rows[0]) < 2 or any(len(cell) > 2 or cell in "|+" for row in rows for cell in row):
        return None
    return [["" if cell in (".", "_", "·") else cell for cell in row] for row in rows]


def _figures(root: Item, wrong: frozenset[Item] = frozenset()) -> list[Figure]:
    if _fits(whole := Figure("", Picture(root), wrong)):
        return [whole]
    return [
        Figure(f"Below node {path}" if path else "The top of the tree", Picture(top), wrong)
        for path, top in _parts(root, "")
    ]


def _parts(item: Item, path: str) -> list[tuple[str, Item]]:
    """The tree whole, or else its top and then the subtrees of the highest level at which they all fit."""
    if _fits(Figure("", Picture(item))):
        return [(path, item)]
    level = [(path, item)]
    for depth in itertools.count(1):
        level = [
            (child_path(above, number), child)
            for above, parent in level
            for number, child in enumerate(parent.children, 1)
            if child.children
        ]
        if not level:
            return [(path, item)]
        if all(_fits(Figure("", Picture(child))) for _, child in level):
            return _parts(_top(item, path, depth), path) + level
    raise AssertionError


def _top(item: Item, path: str, depth: int) -> Item:
    if not item.children:
        return item
    if not depth:
        return replace(item, children=[], note="", flag="", footnote=f"see {path}")
    below = enumerate(item.children, 1)
    return replace(
        item, children=[_top(child, child_path(path, number), depth - 1) for number, child in below]
    )


def _fits(figure: Figure) -> bool:
    """A node with only leaves below it cannot be split."""
    root = figure.picture.root
    leaves = sum(not each.children for each in root.walk())
    if leaves <= _ALWAYS_FITS or not any(child.children for child in root.children):
        return True
    return leaves * _NARROWEST_LEAF < _WIDEST and figure.width <= _WIDEST
