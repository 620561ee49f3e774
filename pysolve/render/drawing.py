"""Draws a picture in the format asked for.

>>> tree = Item("root", [Item("left", edge="a", bold=True), Item("right", edge="b", dashed=True)])
>>> draw(Picture(tree, title="Two moves"), "svg")[:4]
'<svg'
"""

from pathlib import Path

from pysolve.host.files import write_whole
from pysolve.model.errors import InputError, Location
from pysolve.render.dot import dot
from pysolve.render.picture import Item, Picture
from pysolve.render.svg import svg
from pysolve.render.tikz import tex, tikz

__all__ = ["Item", "Picture", "draw", "format_of", "save"]

# `tex` is a whole document, and `tikz` the environment alone.
FORMATS = ("svg", "html", "tex", "tikz", "dot")
OVERLAID = ("tex", "tikz")
_OTHER_SUFFIXES = {"htm": "html", "gv": "dot"}


def draw(picture: Picture, format: str, overlays: bool = False) -> str:
    """With `overlays`, `tex` is a Beamer document and `tikz` its frame alone."""
    if format not in FORMATS:
        raise InputError(f"there is no picture format {format!r}", hint=f"choose {', '.join(FORMATS)}")
    if overlays and format in OVERLAID:
        from pysolve.render.slides import beamer_document, beamer_frame

        return beamer_document(picture) if format == "tex" else beamer_frame(picture)
    if format == "html":
        from pysolve.render.page import page

        return page(picture)
    if format == "svg":
        return svg(picture)
    return {"tex": tex, "tikz": tikz, "dot": dot}[format](picture)


def is_stepped(format: str, overlays: bool) -> bool:
    """Whether a picture's frames are shown."""
    return format == "html" or (overlays and format in OVERLAID)


def format_of(path: str | Path) -> str:
    """The format that a file's name asks for."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in (*FORMATS, *_OTHER_SUFFIXES):
        hint = f"end it with one of {', '.join(f'.{name}' for name in FORMATS)}"
        raise InputError("this name does not say which kind of picture to draw", Location(str(path)), hint)
    return _OTHER_SUFFIXES.get(suffix, suffix)


def save(picture: Picture, path: str | Path) -> None:
    write_whole(path, draw(picture, format_of(path)))
