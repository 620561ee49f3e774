"""A picture as SVG. It uses attributes and no style sheet, so it can stand inside any page."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from pysolve.render.layout import Stroke, Text, lay_out
from pysolve.render.picture import VERSION, Frame, Item, Picture, printable

_FONTS = "'DejaVu Sans Mono', Menlo, Consolas, monospace"
_FAINT = "#6b6b6b"
_LINK = "#2f7de1"
# By a piece's letter, which stays legible on each.
_TINTS = {"r": "#f59a90", "y": "#fbdc6b", "g": "#9bd9a6", "b": "#a9b2bf", "x": "#9cc5f7", "o": "#f9c288"}


def svg(picture: Picture, frames: Sequence[Frame] = (), scale: float = 1) -> str:
    """Each item is a group of the class `item`, in the order of `Item.walk`."""
    scene = lay_out(picture, frames=frames)
    width, height = _number(scene.width), _number(scene.height)
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    root.attrib |= {"width": _number(scene.width * scale), "height": _number(scene.height * scale)}
    root.attrib |= {"viewBox": f"0 0 {width} {height}", "font-family": _FONTS, "data-format": VERSION}
    root.set("aria-label", printable(picture.title) or "a tree")
    SubElement(root, "rect", width=width, height=height, fill="#fff")
    for figure in scene.figures:
        group = SubElement(root, "g", {"class": "item", "fill": _FAINT if figure.item.dashed else "#000"})
        group.extend([_stroke(stroke, figure.item) for stroke in figure.strokes])
        group.extend(map(_text, figure.texts))
    root.extend(map(_text, scene.texts))
    for element in root:
        element.tail = "\n"
    return tostring(root, encoding="unicode") + "\n"


def _stroke(stroke: Stroke, item: Item) -> Element:
    closed = stroke.role in ("shape", "circle")
    style = {"class": "shape" if closed else stroke.role, "fill": "#fff" if closed else "none"}
    style["stroke"] = _FAINT if item.dashed and stroke.role != "strike" else "#000"
    if stroke.role in ("grid", "strike"):
        style["stroke-width"] = "0.5" if stroke.role == "grid" else "2"
    elif stroke.role == "link":
        style |= {
            "stroke": _LINK,
            "stroke-width": "2.2",
            "stroke-dasharray": "0.1 5",
            "stroke-linecap": "round",
        }
    elif stroke.role == "piece":
        plain = "#d9d2ee" if stroke.mark.islower() and stroke.mark != "w" else "#fff"
        style |= {"fill": _TINTS.get(stroke.mark, plain), "stroke-width": "0.3"}
    elif item.dashed:
        style["stroke-dasharray"] = "4 3"
    elif item.bold:
        style |= {"stroke-width": "2.5" if closed else "3.5", "stroke-linejoin": "round"}
        style["fill"] = "#ffe9a8" if closed else "none"
    if stroke.role in ("circle", "piece"):
        (left, top), (right, bottom) = stroke.points
        circle = {"cx": (left + right) / 2, "cy": (top + bottom) / 2, "r": (right - left) / 2}
        return Element("circle", style | {name: _number(value) for name, value in circle.items()})
    points = " ".join(dict.fromkeys(f"{_number(x)},{_number(y)}" for x, y in stroke.points))
    return Element("polygon" if closed else "polyline", style, points=points)


def _text(text: Text) -> Element:
    # The baseline is given outright, as not every viewer knows dominant-baseline.
    element = Element("text", {"class": text.role}, x=_number(text.x), y=_number(text.y + 0.35 * text.size))
    element.attrib |= {"font-size": str(text.size), "text-anchor": text.anchor}
    if text.role in ("label", "title", "flag"):
        element.set("font-weight", "bold")
    if text.role == "cell" and text.anchor == "middle" and len(text.text) == 1 and text.text.isalpha():
        # It lies on a piece, which is light on a dark page too.
        element.set("fill", "#000")
    if "  " in f" {text.text} " and text.text:
        element.set("xml:space", "preserve")
    element.text = text.text
    return element


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")
