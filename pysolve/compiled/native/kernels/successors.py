"""What a kernel knows of a game in the plain form: every move, every ending, and keys packed to be stored."""

from ..subset import Array, Struct, Unsigned, constant, external, i64, inline, u64
from .game import KEY_BITS, Key

PACKED_BITS = constant("PACKED_BITS", KEY_BITS)
# The place and width of each digit of a packed key. With none, keys are stored as they are.
DIGITS: tuple[tuple[int, int, int], ...] = constant("DIGITS", ())
_BYTES = tuple(range((KEY_BITS + 7) // 8))
_PACKS = len(DIGITS) > 0
# What `ending` gives where play goes on.
GOES_ON = 1


class Packed(Unsigned):
    bits = PACKED_BITS + -PACKED_BITS % 64


class Packer(Struct):
    """Tables that `tablebase/packing.py` describes."""

    # For each value of each byte of a key: its digits, and then a bit for each digit that it sets.
    parts: Array[Packed]
    # For each value of each digit, the bit of the key that it stands for.
    bits: Array[Key]

    @inline
    def pack(self, key: Key) -> tuple[Packed, bool]:
        """And whether it fits. The top bit marks a byte that by itself sets one digit twice."""
        if not _PACKS:
            return Packed(key), True
        packed, seen, clash = Packed(0), Packed(1) << (Packed.bits - 1), Packed(0)
        for byte in _BYTES:
            part = self.parts[2 * (256 * byte + (i64(key >> (8 * byte)) & 255)) :]
            packed |= part[0]
            clash |= seen & part[1]
            seen |= part[1]
        return packed, clash == 0

    @inline
    def unpack(self, packed: Packed) -> Key:
        if not _PACKS:
            return Key(packed)
        key = Key(0)
        for digit in DIGITS:
            key |= self.bits[digit[2] + (i64(packed >> digit[0]) & ((1 << digit[1]) - 1))]
        return key


class Moves(Struct):
    """Where `expand` puts the results of moves. Those past the capacity are only counted."""

    keys: Array[Key]
    capacity: int


@inline
def offer(listing: Moves, count: int, key: Key, score: int) -> None:
    if count < listing.capacity:
        listing.keys[count] = key


@inline
def same_mover(one: Key, other: Key) -> int:
    return i64((u64(one) ^ u64(other) ^ 1) & 1)


@external()
def ending(key: Key, value: Array[int]) -> int:
    """0 where an ending holds, with its value for the player to move. Else GOES_ON, or minus a StopReason."""
    raise NotImplementedError
