"""A picture in Graphviz's DOT language, which leaves the layout to `dot`."""

from collections.abc import Iterable

from pysolve.render.picture import VERSION, Item, Picture, lines_of, printable

_SHAPES = {"max": "house", "min": "invhouse", "chance": "circle", "box": "box", "plain": "plaintext"}


def dot(picture: Picture) -> str:
    numbers = {item: number for number, item in enumerate(picture.root.walk())}
    heading = _quoted(printable(line) for line in (picture.title, *picture.caption) if line)
    lines = [
        f"// {VERSION}",
        "digraph tree {",
        f"  graph [ordering=out, fontname=monospace, fontsize=11, label={heading}];",
        "  node [fontname=monospace, fontsize=11, margin=0.04, width=0.4, height=0.4];",
        "  edge [fontname=monospace, fontsize=10, arrowhead=none];",
    ]
    for item, number in numbers.items():
        lines.append(f"  n{number} [shape={_SHAPES[item.shape]}, label={_label(item)}{_style(item)}];")
        for child in item.children:
            edge = f"label={_quoted(lines_of(child.edge))}{_style(child)}{', arrowhead=tee' * child.struck}"
            lines.append(f"  n{number} -> n{numbers[child]} [{edge}];")
        if item.linked:
            pair = f"n{numbers[item.linked]} -> n{number}"
            lines.append(f"  {pair} [style=dotted, penwidth=2, color=blue, constraint=false];")
    return "\n".join([*lines, "}\n"])


def _label(item: Item) -> str:
    board = item.board or ""
    if not isinstance(board, str):
        board = "\n".join(" ".join(mark or "." for mark in row) for row in board)
    parts = (item.name, board, item.label, item.note, item.flag, item.footnote)
    return _quoted(line for part in parts for line in lines_of(part))


def _style(item: Item) -> str:
    return ", style=dashed, color=gray40, fontcolor=gray40" if item.dashed else ", penwidth=3" * item.bold


def _quoted(lines: Iterable[str]) -> str:
    # Graphviz reads backslash escapes and HTML entities even inside quotes.
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'
