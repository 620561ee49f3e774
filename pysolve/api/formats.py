"""The file formats, and the front end of each."""

import re
from importlib import import_module
from pathlib import Path

from pysolve.model.characters import retyping_hint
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
# Comments and labels, where any character may stand.
_FREE_TEXT = {
    "game": "#.*",
    "tree": '"[^"]*"|“[^”]*”|(%|#|//).*',
    "efg": '"[^"]*"',
    "nfg": '"[^"]*"',
    "gdl": "[;%].*",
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
    try:
        definition: Definition = import_module(_READERS[format]).read(source, setup)
    except InputError as error:
        if error.location and (retype := _pasted_at(error.location, format)):
            at_caret = retyping_hint(error.location.text[(error.location.column or 1) - 1 :][:1])
            error.hint = f"{retype}\nhint: {error.hint}" if error.hint and not at_caret else retype
        raise
    return definition


def _pasted_at(place: Location, format: str) -> str | None:
    """Advice on a pasted character in this line, from the caret on if there is one there."""
    free_text = _FREE_TEXT.get(format)
    if free_text is None:
        return None
    line = re.sub(free_text, lambda text: " " * len(text[0]), place.text)
    # A label that a pasted quote fails to close looks closed by the next plain one.
    unclosed = re.search(r'"[^"“]*”', place.text) if '"' in free_text else None
    return retyping_hint(line[(place.column or 1) - 1 :] + line + (unclosed[0][-1] if unclosed else ""))
