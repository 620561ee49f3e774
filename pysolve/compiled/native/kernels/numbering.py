"""A hash table that numbers keys in the order in which they arrive. Threads may add to it side by side."""

from ..subset import (
    Array,
    Struct,
    atomic_add,
    atomic_load,
    atomic_store,
    compare_and_swap,
    i64,
    inline,
    prefetch,
    u64,
)
from .successors import PACKED_BITS, Packed

# A short key can be told from its hash, so a set of them needs no list of keys.
SHORT = PACKED_BITS < 64
_WORD_STARTS = tuple(range(0, Packed.bits, 64))
_LOW = 2**32 - 1
# In place of a number, while the key is being written.
_BUSY = _LOW


@inline
def scrambled(key: Packed) -> u64:
    """For short keys it is one to one, and never 0."""
    mixed = u64(1)
    for start in _WORD_STARTS:
        mixed = (mixed + u64(key >> start)) * 0x9E3779B97F4A7C15
        mixed ^= mixed >> 32
    return mixed * 0xBF58476D1CE4E5B9


class Numbering(Struct):
    """A slot has the top half of a hash, above one more than the number. Probing is linear."""

    slots: Array[u64]
    size: int
    keys: Array[Packed]
    count: Array[int]

    @inline
    def home(self, code: u64) -> int:
        return i64((code >> 32) * u64(self.size) >> 32)

    @inline
    def after(self, at: int) -> int:
        return at + 1 if at + 1 < self.size else 0

    @inline
    def fetch_key(self, code: u64) -> None:
        """Start to load the key that a lookup is likely to compare."""
        at = self.home(code)
        slot = atomic_load(self.slots, at)
        while slot != 0 and (slot ^ code) >> 32 != 0:
            at = self.after(at)
            slot = atomic_load(self.slots, at)
        if slot != 0 and i64(slot & _LOW) != _BUSY:
            prefetch(self.keys[i64(slot & _LOW) - 1 :])

    @inline
    def add(self, key: Packed, code: u64) -> tuple[int, bool]:
        """The key's number, and whether it is new."""
        at, tag = self.home(code), code >> 32 << 32
        while True:
            slot = atomic_load(self.slots, at)
            if slot == 0:
                if compare_and_swap(self.slots, at, u64(0), tag | _BUSY) == 0:
                    number = atomic_add(self.count, 0, 1)
                    self.keys[number] = key
                    atomic_store(self.slots, at, tag | u64(number + 1))
                    return number, True
            elif (slot ^ tag) >> 32 != 0:
                at = self.after(at)
            elif i64(slot & _LOW) != _BUSY:
                if self.keys[i64(slot & _LOW) - 1] == key:
                    return i64(slot & _LOW) - 1, False
                at = self.after(at)

    @inline
    def include(self, key: Packed, code: u64) -> bool:
        """Use the table as a set, whose size the caller counts. Gives whether the key is new."""
        if not SHORT:
            _, new = self.add(key, code)
            return new
        return self.put(code)

    @inline
    def put(self, slot: u64) -> bool:
        at = self.home(slot)
        while True:
            found = atomic_load(self.slots, at)
            if found == 0:
                found = compare_and_swap(self.slots, at, u64(0), slot)
            if found == 0 or found == slot:
                return found == 0
            at = self.after(at)

    @inline
    def find(self, key: Packed, code: u64) -> int:
        """The key's number, or -1. Nothing may be added meanwhile."""
        at = self.home(code)
        while self.slots[at] != 0:
            number = i64(self.slots[at] & _LOW) - 1
            if (self.slots[at] ^ code) >> 32 == 0 and self.keys[number] == key:
                return number
            at = self.after(at)
        return -1
