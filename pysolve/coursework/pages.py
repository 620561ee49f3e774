"""The HTML pages, and the folders that they go in."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pysolve.model.errors import InputError, Location, reason_of


def page(template: str, *, svg: str = "", **content: Any) -> str:
    """All is escaped but `svg`, which escapes its own text."""
    return _templates().get_template(f"{template}.html").render(svg=Markup(svg), **content)


def make_folder(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot make this folder: {reason_of(error)}", Location(str(folder))) from None
    return folder


@cache
def _templates() -> Environment:
    loader = PackageLoader("pysolve.coursework")
    layout: dict[str, Any] = dict.fromkeys(("trim_blocks", "lstrip_blocks", "keep_trailing_newline"), True)
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, **layout)
