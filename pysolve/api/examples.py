"""The bundled games."""

from dataclasses import dataclass
from pathlib import Path

from pysolve.api.formats import SUFFIXES
from pysolve.model.files import bundled


@dataclass(frozen=True)
class Example:
    """`name` is what `load` and the command line accept."""

    name: str
    path: Path
    about: str


def examples() -> list[Example]:
    """Every bundled game, with the first line of its opening comment."""
    return [Example(path.name, path, _about(path)) for path in sorted(_files())]


def find_example(name: str, *, prefer: str) -> Path | None:
    """A bundled game by its name, with or without the suffix. `prefer` is the format that breaks a tie."""
    named = [path for path in sorted(_files()) if name.lower() in (path.name, path.stem)]
    return min(named, key=lambda path: SUFFIXES[path.suffix] != prefer, default=None)


def _files() -> list[Path]:
    return [path for path in bundled("examples").iterdir() if path.suffix in SUFFIXES]


def _about(path: Path) -> str:
    first = path.read_text(encoding="utf-8").partition("\n")[0]
    # Gambit's formats have no comments, but open with a quoted title.
    return first.split('"')[1] if path.suffix in (".efg", ".nfg") else first.lstrip("%#; ")
