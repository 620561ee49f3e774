"""What a search has proved about a value so far, which is kept for when a limit stops it."""

import math
from collections.abc import Hashable, Sequence

from pysolve.model.numbers import Value


class Bounds:
    """Searches report on any position, by their own names for them. Only the one in question is kept."""

    def __init__(self) -> None:
        self.question: object = None
        self.assumes: Sequence[str] = ()
        self._name: Hashable = None
        self._by_seat: dict[int, tuple[Value, Value]] = {}

    def begin(self, place: object, name: Hashable, assumes: Sequence[str] = ()) -> None:
        """A solver starts on a place, which its search calls `name`."""
        self._name = name if place is self.question else None
        if place is self.question:
            self._by_seat, self.assumes = {}, assumes

    def prove(self, name: Hashable, seat: int, low: Value, high: Value) -> None:
        """What this player can guarantee lies in low..high."""
        if self._name is not None and name == self._name:
            least, most = self._by_seat.get(seat, (-math.inf, math.inf))
            self._by_seat[seat] = max(least, low), min(most, high)

    def settle(self, values: Sequence[Value], assumes: Sequence[str]) -> None:
        self._by_seat, self.assumes = {seat: (value, value) for seat, value in enumerate(values)}, assumes

    def of(self, players: Sequence[str], numeric: bool) -> dict[str, list[Value | None]]:
        """The least and the most, for each player of whom something is known."""
        top = math.inf if numeric else 1
        known = {seat: (max(low, -top), min(high, top)) for seat, (low, high) in self._by_seat.items()}
        return {
            players[seat]: [None if abs(end) == math.inf else end for end in ends]
            for seat, ends in sorted(known.items())
            if ends != (-top, top)
        }
