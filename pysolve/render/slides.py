"""A picture as a Beamer frame, whose overlays build it one step a slide."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from pysolve.model.errors import NotApplicable
from pysolve.render.layout import Figure, lay_out
from pysolve.render.picture import VERSION, Frame, Item, Picture, printable, short
from pysolve.render.tikz import Pen, escape, tex_columns

MAX_SLIDES = 400
# A sentence is set in a box of its own height, so that the tree stays in place.
_SAID = r"\parbox[t][3\baselineskip][t]{\linewidth}{\raggedright"


@dataclass(frozen=True)
class _Look:
    """How an item looks on one slide."""

    label: str = ""
    note: str = ""
    seen: bool = False
    cut: bool = False
    flagged: bool = False
    current: bool = False
    final: bool = False


def beamer_document(picture: Picture) -> str:
    preamble = "\\documentclass[aspectratio=169]{beamer}\n\\usepackage{tikz}\n"
    preamble += "\\setbeamertemplate{navigation symbols}{}\n"
    return f"{preamble}\\begin{{document}}\n{beamer_frame(picture)}\\end{{document}}\n"


def beamer_frame(picture: Picture) -> str:
    frames = picture.frames
    if not frames:
        raise NotApplicable("this picture has no steps to make overlays of", hint="leave out --overlays")
    if len(frames) > MAX_SLIDES:
        message = f"these {len(frames):,} steps are past the limit of {MAX_SLIDES} slides"
        raise NotApplicable(message, hint="lower --fold, or make the tree smaller with --depth or --after")
    scene = lay_out(picture.bare(), tex_columns, frames)
    pen = Pen(scene)
    about: dict[Item, list[tuple[int, Frame]]] = defaultdict(list)
    for slide, frame in enumerate(frames, 1):
        for item in {frame.item, *frame.echoes, *(below for cut in frame.cuts for below in cut.walk())}:
            about[item].append((slide, frame))
    drawn = []
    for figure in scene.figures:
        first = 1
        for look, run in groupby(_looks(figure.item, dict(about[figure.item]), len(frames))):
            last = first + len(list(run)) - 1
            drawn += [f"\\only<{first}-{last}>{{", *_lines(pen, figure, look), "}"]
            first = last + 1
    # Slides differ in shape, so TeX finds out whether the width or the height is the limit.
    fitted = [
        r"\sbox0{\resizebox{!}{0.63\textheight}{%",
        pen.environment(drawn).rstrip() + "}}%",
        r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi\par",
    ]
    lines = [
        f"% {VERSION}",
        r"\begin{frame}[t]",
        f"\\frametitle{{\\normalsize {_prose(picture.title)}}}",
        f"{{\\footnotesize{_SAID}",
        *(f"\\only<{slide}>{{{_prose(frame.text)}}}%" for slide, frame in enumerate(frames, 1)),
        r"}\par}",
        r"{\centering",
        *fitted,
        r"}\vfill",
        *(f"{{\\tiny {_prose(line)}\\par}}" for line in picture.caption),
        "\\end{frame}\n",
    ]
    return "\n".join(lines)


def _looks(item: Item, frames: dict[int, Frame], slides: int) -> Iterator[_Look]:
    look = _Look()
    for slide in range(1, slides + 1):
        frame = frames.get(slide)
        if frame and frame.item is item:
            look = _Look(frame.label, frame.note, seen=True, flagged=look.flagged or frame.flagged)
        elif frame and item in frame.echoes:
            look = replace(look, note=frame.label, seen=True)
        elif frame:
            look = replace(look, cut=True)
        current = frame is not None and frame.item is item
        yield replace(look, final=True) if slide == slides else replace(look, current=current)


def _lines(pen: Pen, figure: Figure, look: _Look) -> list[str]:
    item = figure.item if look.final else replace(figure.item, bold=False, dashed=look.cut)
    faint = not (look.seen or look.cut or look.final)
    lines = []
    for stroke in figure.strokes:
        if stroke.role != "piece" and (stroke.role != "strike" or look.cut or look.final):
            lit = look.current and stroke.role in ("shape", "circle")
            lines.append(pen.line(stroke, item, ",very thick,fill=blue!20" * lit + ",black!35" * faint))
    changing = {"label": look.label, "note": look.note} | ({} if look.flagged or look.final else {"flag": ""})
    texts = (replace(text, text=short(changing.get(text.role, text.text))) for text in figure.texts)
    return lines + [pen.label(text, faint or item.dashed) for text in texts if text.text]


def _prose(text: str) -> str:
    """Only the typewriter font has every ASCII sign in its place."""
    return "".join(
        f"\\texttt{{{escape(c)}}}" if c in '"<>\\_{|}' else c if c == " " else escape(c)
        for c in printable(text)
    )
