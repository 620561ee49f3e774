"""The checker of a native tablebase. It holds each entry to its successors, once, and never searches.

It shares the game's moves, endings and keys with the solver, and a hash table whose finds compare whole keys.

Why a table that passes is true. Each value is the best that a move gives, so by keeping to such moves a
player never lets it fall, and a play that ends pays at least as much. Endless play pays 0, which is enough
unless the value is above 0. There the player has such a move to a smaller distance, and the other player
has none that keeps the value without one, so play ends. The same holds for the other player, and for the
distances.
"""

from ..subset import Array, Struct, export, i8, i16, local, prefetch, u32, u64
from .game import TOP, Key, canonical, expand
from .numbering import Numbering, scrambled
from .successors import GOES_ON, Moves, Packed, Packer, ending, same_mover
from .successors import offer as offer

Value = i8 if TOP < 2**7 - 1 else i16 if TOP < 2**15 - 1 else int
FAULT, CROWDED, NOT_A_POSITION, MISSING, WRONG = 1, 2, 3, 4, 5


class Child(Struct):
    key: Packed
    code: u64
    # 1 if the same player moves there, and otherwise -1.
    sign: int
    number: int


class Check(Struct):
    packer: Packer
    table: Numbering
    values: Array[Value]  # type: ignore[valid-type]
    distances: Array[u32]
    moves: Moves
    children: Array[Child]
    flaw: int
    # The best of the moves seen so far.
    value: int
    distance: int

    def consider(self, value: int, distance: int) -> None:
        sooner = distance < self.distance if value > 0 else distance > self.distance
        if value > self.value or (value == self.value and sooner):
            self.value, self.distance = value, distance if value != 0 else 0


@export
def index(table: Numbering, first: int, last: int) -> None:
    for number in range(first, last):
        prefetch(table.slots[table.home(scrambled(table.keys[min(number + 32, last - 1)])) :])
        table.put(scrambled(table.keys[number]) >> 32 << 32 | u64(number + 1))


def _flaw(check: Check, key: Key) -> int:
    """Work out the value and distance from the position's moves. Gives 0 if that can be done."""
    found, table, children, waiting = local(int, 1), check.table, check.children, 0
    if ending(key, found) != GOES_ON:
        return NOT_A_POSITION
    count = expand(key, False, check.moves, found)
    if count < 0 or count > check.moves.capacity:
        return FAULT if count < 0 else CROWDED
    check.value, check.distance = -TOP - 1 if count > 0 else found[0], 0
    for n in range(count):
        result = check.moves.keys[n]
        status, sign = ending(result, found), 2 * same_mover(key, result) - 1
        if status < 0:
            return FAULT
        if status == 0:
            check.consider(sign * found[0], 1)
            continue
        child = children[waiting]
        packed, fits = check.packer.pack(canonical(result))
        if not fits:
            return MISSING
        child.key, child.code, child.sign = packed, scrambled(packed), sign
        prefetch(table.slots[table.home(child.code) :])
        waiting += 1
    for n in range(waiting):
        table.fetch_key(children[n].code)
    for n in range(waiting):
        number = table.find(children[n].key, children[n].code)
        if number < 0:
            return MISSING
        children[n].number = number
        prefetch(check.values[number:])
        prefetch(check.distances[number:])
    for n in range(waiting):
        value: int = check.values[children[n].number]
        check.consider(children[n].sign * value, check.distances[children[n].number] + 1)
    return 0


@export
def check_entries(check: Check, first: int, last: int) -> int:
    """Gives the first entry with a flaw, or `last`."""
    for number in range(first, last):
        check.flaw = _flaw(check, check.packer.unpack(check.table.keys[number]))
        if check.flaw == 0 and (
            check.value != check.values[number] or check.distance != check.distances[number]
        ):
            check.flaw = WRONG
        if check.flaw != 0:
            return number
    return last
