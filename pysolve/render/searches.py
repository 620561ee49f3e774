"""The picture of a recorded search, or of the same tree as a blank worksheet."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pysolve.model.trace import Visit, steps_of
from pysolve.render import narration
from pysolve.render.picture import Frame, Item, Picture, Shape, small_board

_SHAPES: dict[str, Shape] = {"max": "max", "min": "min", "chance": "chance", "unseen": "plain"}
_KEYS = {"max": "pointing up: max", "min": "pointing down: min", "chance": "circle: chance"}
_CAPTIONED_CUTS = 8


def search_picture(
    root: Visit, best: set[Visit], windows: bool, title: str, caption: Sequence[str], verdict: str | None
) -> Picture:
    """`best` is the best line, and with a `verdict`, which is said last, the picture has steps."""
    items = _items(root, lambda visit: visit.children)
    for visit, item in items.items():
        item.bold, item.dashed = visit in best, visit.fate != "searched"
        if visit.fate == "searched" and not visit.is_leaf:
            item.label = narration.bounded(visit.worth, visit.bound)
            item.note = narration.window(visit.alpha, visit.beta) * windows
            item.flag = f"{narration.GREEK[visit.cut.kind]} cut" if visit.cut else ""
            item.footnote = narration.folded_text(visit)
        for child in visit.children if visit.fate == "searched" else ():
            if child in items:
                items[child].struck = child.fate == "pruned"
                if child.fate not in ("searched", "pruned"):
                    items[child].footnote = narration.FATES[child.fate]
    cuts = [narration.cut_sentence(visit.cut) for visit in root.walk() if visit.cut]
    marks = ["thick: best play", *["dashed: not searched"] * any(item.dashed for item in items.values())]
    window = "the window on entry" if verdict is None else "the node's window as it stands"
    key = "; ".join([*_key(items), *marks, *[f"[α,β]: {window}"] * windows])
    if verdict is None:
        return Picture(items[root], title, [*(cuts if len(cuts) <= _CAPTIONED_CUTS else ()), *caption, key])
    _show_paths(items)
    frames = list(_frames(root, items, windows))
    return Picture(items[root], title, [*caption, key], [*frames, replace(frames[-1], text=verdict)])


def _show_paths(items: dict[Visit, Item]) -> None:
    """Sentences call a node that has no name by its path."""
    for visit, item in items.items():
        if not visit.name and item.shape in _KEYS:
            item.name = ": ".join(filter(None, [item.name, visit.path]))
        elif not visit.name:
            item.footnote = " ".join(filter(None, [visit.path, item.footnote]))


def worksheet(root: Visit, title: str) -> Picture:
    """The tree and its leaves in the rules' order, with nothing that the search found."""
    items = _items(root, lambda visit: sorted(visit.children, key=lambda child: child.number))
    for visit, item in items.items():
        if item.shape in _KEYS:
            # Room to write in.
            item.label = " " * 3
            item.footnote = "…" * visit.folded
    return Picture(items[root], title, ["; ".join(_key(items))])


def _items(root: Visit, order: Callable[[Visit], Sequence[Visit]]) -> dict[Visit, Item]:
    items = {root: _item(root)}
    queue = [root]
    for visit in queue:
        children = [] if visit.folded else [child for child in order(visit) if child.move is not None]
        in_order = all(child.number == index for index, child in enumerate(children, 1))
        for child in children:
            items[child] = item = _item(child)
            item.edge = item.edge or ("" if in_order else str(child.number))
            items[visit].children.append(item)
        if not visit.folded and len(children) < len(visit.children):
            items[visit].children.append(
                Item(f"+{len(visit.children) - len(children):,} moves", shape="plain")
            )
        queue += children
    # Positions that are drawn here and missing there would only puzzle.
    too_large = any(item.board is None and visit.position for visit, item in items.items())
    estimating = any(visit.kind == "estimate" for visit in items)
    for visit, item in items.items():
        item.board = None if too_large else item.board
        item.footnote = "end" * (estimating and visit.kind == "end")
    return items


def _item(visit: Visit) -> Item:
    name = ": ".join(filter(None, [visit.mover, visit.name]))
    item = Item(shape=_SHAPES.get(visit.kind, "box"), edge=narration.edge_text(visit), name=name)
    item.board = small_board(visit.board, visit.position)
    if visit.is_leaf:
        item.label = narration.number(visit.worth)
    elif visit.unknown:
        item.label, item.shape = visit.unknown, "box"
    elif visit.kind == "unseen":
        item.label = "?"
    return item


def _key(items: dict[Visit, Item]) -> list[str]:
    kinds = {visit.kind for visit in items}
    keys = _KEYS | {"estimate": "leaves are estimates, unless marked end"}
    if any(visit.payoffs for visit in items):
        keys["max"] = "triangle: the named player maximises their own payoff"
    return [words for kind, words in keys.items() if kind in kinds]


def _frames(root: Visit, items: dict[Visit, Item], windows: bool) -> Iterator[Frame]:
    shown = Frame("", items[root])
    for step in steps_of(root, windows=windows, skip_folded=True):
        visit = step.node
        if visit not in items:
            # Only the root can have some of its moves drawn and others not.
            if step.event in ("leaf", "return"):
                yield replace(shown, text=narration.undrawn_sentence(visit), cuts=())
            continue
        label = narration.number(step.value) if visit.payoffs else narration.bounded(step.value, step.bound)
        note = narration.window(step.alpha, step.beta) if windows and not visit.is_leaf else ""
        pruned = visit.cut.pruned if visit.cut and step.event == "cut" else []
        cuts = [items[child] for child in pruned if child in items]
        text, skipped = narration.step_sentence(step, windows), step.event == "return" and visit.folded
        flagged = step.event == "cut" or (skipped and visit.cut is not None)
        text = f"{narration.folded_sentence(visit)}; {text}" if skipped else text
        frame = Frame(text, items[visit], label, note, cuts, flagged)
        shown = frame if visit is root else shown
        yield frame
