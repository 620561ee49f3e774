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
            "flagged": frame.flagged,
            "cuts": [numbers[item] for cut in frame.cuts for item in cut.walk()],
            "echoes": [numbers[item] for item in frame.echoes],
        }
        for frame in picture.frames
    ]
    return _template().render(
        version=VERSION,
        title=printable(picture.title),
        svg=Markup(svg(picture.bare() if frames else picture, picture.frames)),
        frames=frames,
        key=list(map(printable, picture.caption)),
        script=Markup(_text_of("stepper.js")),
    )


@cache
def _text_of(name: str) -> str:
    return files("pysolve.render").joinpath(name).read_text(encoding="utf-8")


@cache
def _template() -> Template:
    return Environment(autoescape=True, keep_trailing_newline=True).from_string(_text_of("page.html"))
