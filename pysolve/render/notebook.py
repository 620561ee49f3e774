"""The pictures that Jupyter shows for a position, a solution and a page of steps."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

from pysolve.model.result import Solution
from pysolve.render.narration import number
from pysolve.render.picture import MAX_LABEL_COLUMNS, MAX_LABEL_LINES, Item, Picture
from pysolve.render.summary import summary
from pysolve.render.svg import svg

_DRAWN_MOVES = 24


def framed(page: str, title: str) -> str:
    """A whole page inside a notebook. The sandbox keeps its styles, ids and keys to itself."""
    style = "width: 100%; height: 560px; border: 1px solid #8884; resize: vertical"
    attributes = f'sandbox="allow-scripts" title="{escape(title)}" style="{style}"'
    return f'<iframe {attributes} srcdoc="{escape(page)}"></iframe>'


def position_svg(board: Sequence[Sequence[str]] | None, shown: str, state_of_play: str) -> str | None:
    """None where the position's text is too large to draw whole, so that it is shown as text."""
    lines = shown.splitlines()
    if not board and (len(lines) > MAX_LABEL_LINES or any(len(line) > MAX_LABEL_COLUMNS for line in lines)):
        return None
    return svg(Picture(Item(shape="plain", board=board or shown, footnote=state_of_play)), scale=2)


def solution_svg(solution: Solution) -> str | None:
    """The position and its moves, with the rest of the answer in words."""
    if solution.value is None:
        return None
    root = Item(number(solution.value), shape="max" if solution.best_move else "box", bold=True)
    root.name = solution.to_move or solution.players[0]
    moves = solution.moves or ({solution.best_move: solution.value} if solution.best_move else {})
    for index, (move, value) in enumerate(moves.items()):
        if index < _DRAWN_MOVES or move == solution.best_move:
            root.children.append(Item(number(value), edge=move, bold=move == solution.best_move))
    if len(root.children) < len(moves):
        root.children.append(Item(f"+{len(moves) - len(root.children):,} moves", shape="plain"))
    title, *caption = summary(replace(solution, moves=None)).splitlines()
    return svg(Picture(root, title, caption))
