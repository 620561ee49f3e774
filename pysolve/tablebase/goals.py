"""The entries of a native table for GDL: one for each role, with the goal that it can guarantee."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pysolve.compiled.gdl.keys import SEAT_BIT, FactKeys, FactLayout
from pysolve.compiled.packing import Packing
from pysolve.model.rules import Rules, State
from pysolve.tablebase.checker import Entry


class GoalKeys:
    def __init__(self, rules: Rules, described: Mapping[str, Any]) -> None:
        self.facts = FactKeys(FactLayout.read(described), rules)
        self.packing = Packing(sum(described["words"]))
        self.size = (self.packing.bits + 7) // 8
        self._seats = range(len(rules.players))

    def packed(self, state: State) -> int | None:
        return self.facts.find(state)

    def for_each_seat(self, key: int) -> Sequence[int]:
        return [key | seat << SEAT_BIT for seat in self._seats]

    def entry(self, state: State, find: Callable[[int], tuple[int, int] | None]) -> Entry | None:
        """`find` gives a key's value for the side to move, and its distance."""
        if (key := self.packed(state)) is None:
            return None
        found = [each for each in map(find, self.for_each_seat(key)) if each]
        if len(found) < len(self._seats):
            return None
        values = (value if seat == key & 1 else -value for seat, (value, _) in enumerate(found))
        return Entry(tuple(values), tuple(distance for _, distance in found))
