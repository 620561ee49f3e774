"""What `report` returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pysolve.api.answers.result import Result
from pysolve.host.files import write_whole
from pysolve.model.numbers import Exact
from pysolve.render.report import Findings, report_page, report_text

_KEYS = ("game", "path", "positions", "random_play", "careful_player", "imperfect_play", "missing", "output")


@dataclass(repr=False)
class GameReport(Result):
    """The answer of `solve(all_moves=True, quickest=True)` as far as it was proved, and how play goes."""

    game: str = ""
    # The payoff that counts as a draw.
    par: Exact = 0
    path: list[dict[str, Any]] = field(default_factory=list)
    positions: dict[str, Any] | None = None
    random_play: dict[str, Any] | None = None
    careful_player: str | None = None
    imperfect_play: list[dict[str, Any]] = field(default_factory=list)
    # Why each part that is absent or cut short is so.
    missing: dict[str, str] = field(default_factory=dict)
    output: str | None = None

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {name: getattr(self, name) for name in _KEYS}

    def save(self, path: str | Path) -> None:
        """Write the page, which needs no other file."""
        write_whole(path, report_page(self._findings()))

    def __str__(self) -> str:
        return report_text(self._findings()) + (f"\nwrote {self.output}" if self.output else "")

    def _repr_svg_(self) -> None:
        return None

    def _repr_html_(self) -> str:
        return report_page(self._findings(), whole=False)

    def _findings(self) -> Findings:
        return Findings(self, self.par, self.to_json())
