"""From a file, a text or a Python object to a game."""

import os
from collections.abc import Mapping
from pathlib import Path

from pysolve.api.examples import examples, find_example
from pysolve.api.formats import format_named, format_of, read_definition
from pysolve.api.game import Game
from pysolve.api.session import Session
from pysolve.model.definition import Setup
from pysolve.model.errors import InputError, Location, did_you_mean
from pysolve.model.limits import limited
from pysolve.model.source import Source, decode, read_source, source_from_text


def load(
    game: object,
    *,
    format: str | None = None,
    params: Mapping[str, object] | None = None,
    set: Mapping[str, object] | None = None,
    state: object | None = None,
    turn: str | None = None,
    convention: str | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> Game:
    """Load a rules file, a bundled example by its name, or a game written as a Python class."""
    setup = Setup(dict(params or {}), dict(set or {}), state, turn, convention)
    with limited(timeout, memory):
        if isinstance(game, str | os.PathLike):
            return open_source(*find_source(game, format, setup), setup)
        from pysolve.formats.python_class import define

        return Game(Session(define(game, setup), setup, "python"))


def loads(
    text: str | bytes,
    format: str = "game",
    *,
    name: str = "<text>",
    params: Mapping[str, object] | None = None,
    set: Mapping[str, object] | None = None,
    state: object | None = None,
    turn: str | None = None,
    convention: str | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> Game:
    """Load rules from text. `name` is what error messages call it."""
    setup = Setup(dict(params or {}), dict(set or {}), state, turn, convention)
    source = source_from_text(decode(text, name) if isinstance(text, bytes) else text, name)
    with limited(timeout, memory):
        return open_source(source, format_named(format), setup)


def open_source(source: Source, format: str, setup: Setup) -> Game:
    """A game from text that is already read, such as text sent to another process."""
    return Game(Session(read_definition(source, format, setup), setup, format))


def find_source(game: "str | os.PathLike[str]", format: str | None, setup: Setup) -> tuple[Source, str]:
    """The text and format of a file, or failing that, of the bundled example of that name."""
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
