"""A picture as TikZ, which compiles with pdflatex and its default fonts."""

import unicodedata

from pysolve.render.layout import Point, Scene, Stroke, Text, lay_out
from pysolve.render.picture import VERSION, Item, Picture

_POINTS_PER_PIXEL = 0.75
# TeX cannot measure much more than this many points.
_LARGEST = 14_000
_SYMBOLS = {"≥": r"\geq", "≤": r"\leq", "∞": r"\infty", "−": "-", "×": r"\times", "→": r"\rightarrow"}
_SYMBOLS |= {"α": r"\alpha", "β": r"\beta", "…": r"\ldots", "·": r"\cdot", "≈": r"\approx"}
_LETTERS = {"ß": r"\ss", "æ": r"\ae", "Æ": r"\AE", "œ": r"\oe", "Œ": r"\OE", "ø": r"\o", "Ø": r"\O"}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0308\u030a\u030c\u0327", "`'^~=u\"rvc", strict=True)
)
_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}


def tikz(picture: Picture) -> str:
    """A tikzpicture environment."""
    return _environment(lay_out(picture, tex_columns))


def tex(picture: Picture) -> str:
    """A whole document, on a page of the picture's size."""
    scene = lay_out(picture, tex_columns)
    width, height = (side * _scale(scene) + 4 for side in (scene.width, scene.height))
    return (
        "\\documentclass{article}\n"
        f"\\usepackage[paperwidth={width:.0f}pt,paperheight={height:.0f}pt,margin=0pt]{{geometry}}\n"
        "\\usepackage{tikz}\n\\pagestyle{empty}\n\\begin{document}\n\\noindent\n"
        f"{_environment(scene)}\\end{{document}}\n"
    )


def _scale(scene: Scene) -> float:
    return min(_POINTS_PER_PIXEL, _LARGEST / max(scene.width, scene.height))


def _environment(scene: Scene) -> str:
    pen, lines = Pen(scene), []
    for figure in scene.figures:
        lines += [pen.line(stroke, figure.item) for stroke in figure.strokes if stroke.role != "piece"]
        lines += [pen.label(text, figure.item.dashed) for text in figure.texts]
    return f"% {VERSION}\n" + pen.environment([*lines, *map(pen.label, scene.texts)])


class Pen:
    """Writes the parts of one scene."""

    def __init__(self, scene: Scene) -> None:
        self._scale, self._corner = _scale(scene), (scene.width, scene.height)

    def environment(self, lines: list[str]) -> str:
        opening = [
            "\\begin{tikzpicture}[x=1pt,y=1pt,line join=round,inner sep=0pt,",
            "  font=\\ttfamily\\fontsize{10}{12}\\selectfont]",
            f"\\useasboundingbox (0,0) rectangle {self._at(self._corner)};",
        ]
        return "\n".join([*opening, *lines, "\\end{tikzpicture}\n"])

    def line(self, stroke: Stroke, item: Item, more_style: str = "") -> str:
        if stroke.role == "circle":
            (left, top), (right, bottom) = stroke.points
            centre = self._at(((left + right) / 2, (top + bottom) / 2))
            route = f"{centre} circle ({(right - left) / 2 * self._scale:.1f}pt)"
        else:
            points = dict.fromkeys(map(self._at, stroke.points))
            route = " -- ".join([*points, *["cycle"] * (stroke.role == "shape")])
        return f"\\draw[{_style(stroke, item)}{more_style}] {route};"

    def label(self, text: Text, faint: bool = False) -> str:
        style = (
            f"anchor={_ANCHORS[text.anchor]},scale={text.size * self._scale / 10:.3f}" + ",black!60" * faint
        )
        return f"\\node[{style}] at {self._at((text.x, text.y + 0.35 * text.size))} {{{escape(text.text)}}};"

    def _at(self, point: Point) -> str:
        return f"({point[0] * self._scale:.1f},{-point[1] * self._scale:.1f})"


def _style(stroke: Stroke, item: Item) -> str:
    if stroke.role in ("grid", "strike"):
        return "very thin" if stroke.role == "grid" else "very thick"
    if stroke.role == "link":
        return "very thick,dotted,blue!70!black"
    if item.dashed:
        return "dashed,black!60"
    if item.bold:
        return "line width=2.4pt" if stroke.role == "edge" else "line width=1.8pt,fill=yellow!30"
    return "semithick"


def escape(text: str) -> str:
    """Text as TeX, for the typewriter font."""
    return "".join(_typeset(character)[0] for character in unicodedata.normalize("NFC", text))


def tex_columns(text: str) -> int:
    return sum(_typeset(character)[1] for character in unicodedata.normalize("NFC", text))


def _typeset(character: str) -> tuple[str, int]:
    """A character as TeX, and its columns. One that the fonts lack is written as its code point."""
    if character.isascii():
        plain = character.isalnum() or character in "()*+,-./=[]"
        return character if plain else "\\ " if character == " " else f"\\symbol{{{ord(character)}}}", 1
    if character in _SYMBOLS:
        return f"${{{_SYMBOLS[character]}}}$", 2
    if character in _LETTERS:
        return f"{_LETTERS[character]}{{}}", 1
    base, *accents = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{base}}}", 1
    code = f"[U+{ord(character):04X}]"
    return code, len(code)
