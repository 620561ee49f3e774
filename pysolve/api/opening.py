"""From what a user names as a game to its session."""

import os
from pathlib import Path

from pysolve.api.examples import examples, find_example
from pysolve.api.formats import format_named, format_of, read_definition
from pysolve.api.session import Session
from pysolve.model.definition import Setup
from pysolve.model.errors import InputError, Location, did_you_mean
from pysolve.model.source import Source, read_source


def open_session(game: object, format: str | None, setup: Setup) -> Session:
    if isinstance(game, str | os.PathLike):
        source, format = find_source(game, format, setup)
        return Session(read_definition(source, format, setup), setup, format)
    from pysolve.formats.python_class import define

    return Session(define(game, setup), setup, "python")


def find_source(game: "str | os.PathLike[str]", format: str | None, setup: Setup) -> tuple[Source, str]:
    """The text and format of a file or else a bundled example, with the files that it uses."""
    source, format = _find_text(game, format, setup)
    if format == "game":
        from pysolve.language.including import gathered

        source = gathered(source)
    return source, format


def _find_text(game: "str | os.PathLike[str]", format: str | None, setup: Setup) -> tuple[Source, str]:
    name = os.fspath(game)
    if os.path.exists(name) and not os.path.isdir(name):
        return read_source(name), format_named(format) if format else format_of(Path(name))
    prefer = format_named(format) if format else "game" if setup.state is None else "prolog"
    if example := find_example(name, prefer=prefer):
        return Source(example.name, read_source(example).text, example), format_of(example)
    if os.path.isdir(name):
        raise InputError("this is a folder, not a rules file", Location(name))
    hint = did_you_mean(name, _nearby_names(name)) or "`pysolve examples` lists the bundled games"
    raise InputError("there is no such file or bundled example", Location(name), hint)


def _nearby_names(name: str) -> list[str]:
    folder = os.path.dirname(name)
    try:
        neighbours = [os.path.join(folder, entry) for entry in os.listdir(folder or ".")]
    except (OSError, ValueError):
        neighbours = []
    return neighbours + [example.path.stem for example in examples()]
