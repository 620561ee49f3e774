"""A picture as one HTML page that needs nothing else, and steps through its frames."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, Template
from markupsafe import Markup

from pysolve.render.picture import VERSION, Picture, printable, short
from pysolve.render.svg import svg


def page(picture: Picture) -> str:
    numbers = {item: number for number, item in enumerate(picture.root.walk())}
    frames = [
        {
            "text": printable(frame.text),
            "item": numbers[frame.item],
            "label": short(frame.label),
            "note": short(frame.note),
            "cuts": [numbers[item] for cut in frame.cuts for item in cut.walk()],
        }
        for frame in picture.frames
    ]
    drawing = Markup(svg(picture, picture.frames))
    return _template().render(version=VERSION, title=printable(picture.title), svg=drawing, frames=frames)


@cache
def _template() -> Template:
    source = files("pysolve.render").joinpath("page.html").read_text(encoding="utf-8")
    return Environment(autoescape=True, keep_trailing_newline=True).from_string(source)
