"""The transposition table: bounds on the values of positions, in buckets of two entries.

The first entry of a bucket keeps the position that took most work, and the second is always replaced.
"""

from ..subset import Array, Struct, Unsigned, atomic_load, atomic_or, atomic_store, i64, inline, u64, view
from .game import KEY_BITS, TOP, Key, hash_of

_LOCK = 1
_WORK_BITS, _BOUND_BITS = 6, (2 * TOP).bit_length()
_WORK_MASK, _BOUND_MASK = (1 << _WORK_BITS) - 1, (1 << _BOUND_BITS) - 1
_WORK_AT = 1
_LOW_AT = _WORK_AT + _WORK_BITS
_HIGH_AT = _LOW_AT + _BOUND_BITS
_KEY_AT = _HIGH_AT + _BOUND_BITS


class Entry(Unsigned):
    """From the lowest bit: the bucket's lock, the logarithm of the work that the entry saves, the lower
    bound + TOP, TOP - the upper bound, and the whole key. So an empty entry claims nothing."""

    bits = _KEY_AT + KEY_BITS + -(_KEY_AT + KEY_BITS) % 64


@inline
def pack(key: Key, work: int, low: int, high: int) -> Entry:
    bounds = Entry(u64(low + TOP)) << _LOW_AT | Entry(u64(TOP - high)) << _HIGH_AT
    return Entry(key) << _KEY_AT | bounds | Entry(u64(work)) << _WORK_AT


@inline
def key_of(entry: Entry) -> Key:
    return Key(entry >> _KEY_AT)


@inline
def work_of(entry: Entry) -> int:
    return i64(entry >> _WORK_AT) & _WORK_MASK


@inline
def lower_bound(entry: Entry) -> int:
    return (i64(entry >> _LOW_AT) & _BOUND_MASK) - TOP


@inline
def upper_bound(entry: Entry) -> int:
    return TOP - (i64(entry >> _HIGH_AT) & _BOUND_MASK)


@inline
def _own(entry: Entry, key: Key) -> Entry:
    """The entry if it is this key's, and otherwise an empty one."""
    return entry if entry >> _KEY_AT == Entry(key) else Entry(0)


class TranspositionTable(Struct):
    """One thread's view of the entries."""

    entries: Array[Entry]
    # How far to shift a hash to get the number of a bucket.
    shift: int
    # Whether other threads use the entries.
    shared: bool
    # Entries that were empty, and that this thread has filled.
    used: int

    @inline
    def bucket(self, key: Key) -> Array[Entry]:
        return self.entries[2 * i64(hash_of(key) >> (self.shift & 63)) :]

    @inline
    def _lock(self, bucket: Array[Entry]) -> None:
        while self.shared and atomic_or(view(int, bucket), 0, _LOCK) & _LOCK:
            pass

    @inline
    def _unlock(self, bucket: Array[Entry]) -> None:
        if self.shared:
            words = view(int, bucket)
            atomic_store(words, 0, atomic_load(words, 0) & ~_LOCK)

    @inline
    def probe(self, bucket: Array[Entry], key: Key) -> Entry:
        self._lock(bucket)
        first, second = bucket[0], bucket[1]
        self._unlock(bucket)
        first, second = _own(first, key), _own(second, key)
        return first if first > _LOCK else second

    def store(self, key: Key, work: int, low: int, high: int) -> None:
        """Add to what is known of a key."""
        bucket = self.bucket(key)
        self._lock(bucket)
        first, second = bucket[0] & ~_LOCK, bucket[1]
        in_first, in_second = _own(first, key), _own(second, key)
        old = in_first if in_first else in_second
        work = max(work, work_of(old))
        new = pack(key, work, max(low, lower_bound(old)), min(high, upper_bound(old)))
        displaced = second if in_first else first
        leads = work >= work_of(first)
        bucket[0] = (new if leads else first) | Entry(self.shared)
        bucket[1] = displaced if leads else new
        self._unlock(bucket)
        self.used += (old | second) == 0
