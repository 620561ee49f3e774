"""The answer to `solve`, as users see it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from pysolve.model.moves import Move
from pysolve.model.numbers import DECIMALS, Exact, Value, show_decimal, show_value
from pysolve.model.solver import Status

Outcome = Literal["win", "loss", "draw"]


@dataclass
class Solution:
    """Plain data, so that it can be sent between processes."""

    players: list[str]
    to_move: str | None
    status: Status
    engine: str
    algorithm: str
    nodes: int
    seconds: float
    # Empty when the status is unknown. Approximate values are floats.
    values: dict[str, Value] = field(default_factory=dict)
    outcome: Outcome | None = None
    best_move: Move | None = None
    line: list[Move] = field(default_factory=list)
    moves: dict[Move, Value] | None = None
    error: float | None = None
    assumes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    over: bool = False
    # Why the status is unknown.
    reason: str | None = None
    # As the table of methods names it. None if a limit was reached before any began.
    method: str | None = None
    warnings: list[str] = field(default_factory=list)
    # The moves to the end if the winner hurries and the loser delays. None in a draw, or if not proved.
    distance: int | None = None
    # The same for each of `moves`, counting that move.
    distances: dict[Move, int | None] | None = None

    @property
    def value(self) -> Value | None:
        """The value for the player to move, or for the first player where nobody is."""
        return self.values.get(self.players[0] if self.to_move is None else self.to_move)

    def to_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "players": self.players,
            "to_move": self.to_move,
            "status": self.status,
            "values": _shown(self.values) if self.values else None,
            "error": None if self.error is None else show_value(self.error),
            "outcome": self.outcome,
            "best_move": self.best_move,
            "line": self.line,
            "moves": None if self.moves is None else _shown(self.moves),
            "distance": self.distance,
            "distances": self.distances,
            "assumes": self.assumes,
            "notes": self.notes,
            "warnings": self.warnings,
            "reason": self.reason,
            "engine": self.engine,
            "algorithm": self.algorithm,
            "method": self.method,
            "nodes": self.nodes,
            "seconds": round(self.seconds, 4),
        } | {key: _plain(detail) for key, detail in self.details.items()}


def rounded(values: list[Exact], error: Exact) -> tuple[list[float], float]:
    """Floats of twelve decimals, and an error that also covers the rounding."""
    floats = [float(show_decimal(value)) for value in values]
    slips = [
        abs(form - value)
        for number, value in zip(floats, values, strict=True)
        for form in (Fraction(number), Fraction(show_value(number)))
    ]
    return floats, math.ceil((error + max(slips)) * 10**DECIMALS) / 10**DECIMALS


def _shown(values: Mapping[Any, Value]) -> dict[str, str]:
    return {key: show_value(value) for key, value in values.items()}


def _plain(detail: Any) -> Any:
    if isinstance(detail, Mapping):
        return {key: _plain(value) for key, value in detail.items()}
    if isinstance(detail, list | tuple):
        return [_plain(item) for item in detail]
    return show_value(detail) if isinstance(detail, Fraction | float) else detail
