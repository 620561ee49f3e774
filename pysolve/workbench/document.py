"""The rules that a page is editing, as they travel in JSON."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pysolve.api.formats import format_named, format_of
from pysolve.api.game import Game
from pysolve.api.loading import open_source
from pysolve.api.opening import find_source
from pysolve.model.definition import Setup
from pysolve.model.errors import InputError
from pysolve.model.source import source_from_text

T = TypeVar("T")


@dataclass(frozen=True)
class Document:
    """The text, and the options of `load`, each as it would be typed."""

    name: str
    text: str
    format: str | None = None
    params: dict[str, str] = field(default_factory=dict)
    set: dict[str, str] = field(default_factory=dict)
    state: str | None = None
    turn: str | None = None
    convention: str | None = None

    @classmethod
    def of_file(cls, game: "str | Path", format: str | None, setup: Setup) -> tuple["Document", Path | None]:
        """A rules file or a bundled example, and where it lies."""
        source, format = find_source(game, format, setup)
        params, changed = (
            {name: str(value) for name, value in each.items()} for each in (setup.params, setup.set)
        )
        state = None if setup.state is None else str(setup.state)
        name = Path(source.name).name
        return cls(
            name, source.text, format, params, changed, state, setup.turn, setup.convention
        ), source.path

    @classmethod
    def from_json(cls, sent: Mapping[str, Any]) -> "Document":
        params, changed = (given(sent, name, dict, {}) for name in ("params", "set"))
        for settings in (params, changed):
            for name in settings:
                given(settings, name, str, "")
        format, state, turn, convention = (
            given(sent, name, str, "") or None for name in ("format", "state", "turn", "convention")
        )
        name, text = given(sent, "name", str, "rules.game"), given(sent, "text", str, "")
        return cls(name, text, format, params, changed, state, turn, convention)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def load(self, path: Path | None) -> Game:
        """With a `path`, the files that the rules name are looked for beside it."""
        format = format_named(self.format) if self.format else format_of(Path(self.name))
        setup = Setup(self.params, self.set, self.state, self.turn, self.convention)
        return open_source(source_from_text(self.text, self.name, path), format, setup)


def given(sent: Mapping[str, Any], name: str, kind: type[T], default: T) -> T:
    """One field of a request."""
    value = sent.get(name)
    if value is None:
        return default
    if not isinstance(value, kind):
        raise InputError(f"{name} must be a {kind.__name__}, not a {type(value).__name__}")
    return value
