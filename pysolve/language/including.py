"""Finding the files that `use` lines name."""

import os
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from pysolve.model.errors import InputError, did_you_mean
from pysolve.model.source import Source, read_source

from .limits import MAX_USED_FILES
from .syntax import Syntax, parse_game

_LIBRARY = Path(__file__).with_name("library")
_LIBRARY_MARK = " (library)"


def gathered(source: Source) -> Source:
    """The file with all that it uses, so that it can be loaded where there is no disk."""
    if source.used is not None or "use" not in source.text:
        return source
    found: dict[str, Source] = {}
    pending = [source]
    for user in pending:
        for line in (part for part in parse_game(user).parts if part.kind == "use"):
            if (name := used_name(line)) not in found:
                if len(found) == MAX_USED_FILES:
                    raise line.error(f"this is past the limit of {MAX_USED_FILES} used files", "join some")
                found[name] = _read(line.parts[0], name, source)
                pending.append(found[name])
    return replace(source, used=tuple(found.values())) if found else source


def used_name(line: Syntax) -> str:
    """The name of the Source that a `use` line means. A file is found from the one that names it."""
    (written,) = line.parts
    if written.kind == "NAME":
        return written.text + _LIBRARY_MARK
    relative = PureWindowsPath(written.text[1:-1])
    if relative.anchor or relative.suffix != ".game":
        raise written.error("expected the name of a .game file beside this one", 'as in: use "pieces.game"')
    return os.path.normpath(os.path.join(os.path.dirname(line.at.source.name), *relative.parts))


def is_library(source: Source) -> bool:
    return source.is_used and source.name.endswith(_LIBRARY_MARK)


def _read(written: Syntax, name: str, main: Source) -> Source:
    if written.kind == "NAME":
        known = sorted(path.stem for path in _LIBRARY.glob("*.game"))
        if written.text not in known:
            listed = f'the libraries are {", ".join(known)}; for a file of yours, use "{written.text}.game"'
            raise written.error(
                f"there is no library {written.text}", did_you_mean(written.text, known) or listed
            )
        return Source(name, read_source(_LIBRARY / f"{written.text}.game").text, is_used=True)
    if main.path is None:
        raise written.error(
            "these rules are not a file, so no file lies beside them", "save them, and load that"
        )
    folder = Path(os.path.realpath(main.path.parent))
    path = Path(os.path.realpath(folder / os.path.relpath(name, os.path.dirname(main.name) or ".")))
    # Rules may be a stranger's, and messages quote the lines of a file.
    if not path.is_relative_to(folder):
        raise written.error("this file lies outside the folder of the game", "copy it into that folder")
    try:
        return Source(name, read_source(path).text, path, is_used=True)
    except InputError as error:
        raise written.error(f"{name}: {error.message}", error.hint or "check its name and folder") from None
