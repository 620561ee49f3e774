"""The file formats, and the front end of each."""

from importlib import import_module
from pathlib import Path

from pysolve.model.definition import Definition, Setup
from pysolve.model.errors import InputError, Location
from pysolve.model.source import Source

SUFFIXES = {
    ".game": "game",
    ".pl": "prolog",
    ".pro": "prolog",
    ".prolog": "prolog",
    ".tree": "tree",
    ".efg": "efg",
    ".nfg": "nfg",
    ".kif": "gdl",
    ".gdl": "gdl",
}
# Imported on use, so that a Prolog file does not wait for Lark.
_READERS = {
    "game": "pysolve.language.reader",
    "prolog": "pysolve.formats.prolog",
    "tree": "pysolve.formats.tree",
    "efg": "pysolve.formats.efg",
    "nfg": "pysolve.formats.nfg",
    "gdl": "pysolve.formats.gdl",
}


def format_named(name: str) -> str:
    """A format by its name, or by one of its suffixes."""
    word = str(name).lower().removeprefix(".")
    if word in _READERS:
        return word
    if f".{word}" in SUFFIXES:
        return SUFFIXES[f".{word}"]
    raise InputError(f"there is no format {name!r}", hint=f"the formats are {', '.join(_READERS)}")


def format_of(path: Path) -> str:
    """A file's format, by its suffix. Notepad's added `.txt` is looked through."""
    suffix = Path(path.name.lower().removesuffix(".txt")).suffix
    if suffix not in SUFFIXES:
        hint = f"end its name with {', '.join(SUFFIXES)}, or give --format"
        raise InputError("the name of this file does not show its format", Location(str(path)), hint)
    return SUFFIXES[suffix]


def read_definition(source: Source, format: str, setup: Setup) -> Definition:
    definition: Definition = import_module(_READERS[format]).read(source, setup)
    return definition
