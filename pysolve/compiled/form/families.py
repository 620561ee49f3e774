"""Ground moves that differ only by constants, gathered so that one loop over a mask makes them all."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from . import bitboards, numbers
from .dag import WORD, Graph, Node, Term
from .execution import Effect
from .layout import Reader, Slot, filled


@dataclass(frozen=True)
class Change:
    """An effect, split into what is constant and the rest."""

    effect: Effect
    written: dict[Slot, int]
    added: dict[Slot, int]
    computed: dict[Slot, Term]

    @classmethod
    def of(cls, effect: Effect, reader: Reader) -> "Change":
        change = cls(effect, {}, {}, {})
        for slot, term in effect.changes.items():
            if isinstance(term, int):
                change.written[slot] = term & bitboards.ones(slot.most.bit_length())
            elif isinstance(step := numbers.minus(term, reader(slot)), int) and abs(step) <= slot.most:
                change.added[slot] = step
            else:
                change.computed[slot] = term
        return change

    @cached_property
    def bits(self) -> list[Slot]:
        return sorted(slot for slot in self.written if slot.most == 1)


class Family:
    """Each member has a lane: where it can, the position of the first bit that it changes."""

    def __init__(self, members: dict[int, Change], graph: Graph) -> None:
        self.members = members
        self.lane: Term = graph.variable(min(members), max(members)) if len(members) > 1 else min(members)
        self._model = next(iter(members.values()))
        self.turn = self._model.effect.turn

    def mask(self, test: Callable[[Effect], Term]) -> Term:
        return bitboards.pack({lane: test(member.effect) for lane, member in self.members.items()})

    def by_lane(self, constant: Callable[[Change], int]) -> Term:
        table = {lane: constant(member) for lane, member in self.members.items()}
        first = min(table)
        if isinstance(self.lane, int) or len(set(table.values())) == 1:
            return table[first]
        pattern = table[first] >> first
        if pattern > 0 and all(value == pattern << lane for lane, value in table.items()):
            return numbers.times(bitboards.one_hot(self.lane), pattern)
        return bitboards.lookup([table.get(lane, table[first]) for lane in range(max(table) + 1)], self.lane)

    def result(self, registers: Sequence[Node]) -> list[Term]:
        """The registers after the move in the lane."""
        return [self._changed(number, register) for number, register in enumerate(registers)]

    def _changed(self, number: int, register: Node) -> Term:
        def placed(parts: Mapping[Slot, int]) -> int:
            return sum(value << slot.offset for slot, value in parts.items() if slot.register == number)

        def zeros(change: Change) -> int:
            return placed({slot: _all_bits(slot) & ~value for slot, value in change.written.items()})

        computed = {slot: term for slot, term in self._model.computed.items() if slot.register == number}
        overwritten = placed({slot: _all_bits(slot) for slot in computed})
        kept = bitboards.intersect(register, ~overwritten, bitboards.invert(self.by_lane(zeros)))
        fresh = filled({(slot.offset, slot.most): term for slot, term in computed.items()})
        written = bitboards.unite(kept, self.by_lane(lambda change: placed(change.written)), fresh)
        return numbers.plus(written, self.by_lane(lambda change: placed(change.added)))


def _all_bits(slot: Slot) -> int:
    return bitboards.ones(slot.most.bit_length())


def families_of(effects: Sequence[Effect], reader: Reader, graph: Graph) -> list[Family]:
    # Moves that are translates of each other stay together, so that their guards are translates too.
    alike: dict[object, dict[object, list[dict[int, Change]]]] = {}
    for effect in effects:
        change = Change.of(effect, reader)
        start = change.bits[0].offset if change.bits else 0
        shape = tuple((slot.register, slot.offset - start, change.written[slot]) for slot in change.bits)
        groups = alike.setdefault((frozenset(change.computed.items()), effect.turn), {}).setdefault(shape, [])
        for group in groups:
            lane = start if shape else len(group)
            if lane < WORD and lane not in group:
                group[lane] = change
                break
        else:
            groups.append({start: change})
    families = []
    for shapes in alike.values():
        merged: list[dict[int, Change]] = []
        for group in (group for groups in shapes.values() for group in groups):
            if room := next((other for other in merged if other.keys().isdisjoint(group)), None):
                room.update(group)
            else:
                merged.append(group)
        families += [Family(members, graph) for members in merged]
    return families
