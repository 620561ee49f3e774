"""What a kernel knows of its game. `emitter.py` gives the constants, and writes the external functions."""

from ..subset import Array, Struct, Unsigned, constant, external, inline, u64

KEY_BITS = constant("KEY_BITS", 64)
# Every value is within -TOP..TOP.
TOP = constant("TOP", 1)


class Key(Unsigned):
    """A position: its bitboards and fields, above one bit for the player to move."""

    bits = KEY_BITS + -KEY_BITS % 64


_WORD_STARTS = tuple(range(0, Key.bits, 64))


@inline
def mover(key: Key) -> bool:
    """Whether the second player is to move."""
    return bool(u64(key) & 1)


@inline
def hash_of(key: Key) -> u64:
    """Its high bits are the best mixed."""
    mixed = u64(0)
    for start in _WORD_STARTS:
        mixed = (mixed ^ u64(key >> start)) * 0x9E3779B97F4A7C15
        mixed ^= mixed >> 32
    return mixed * 0xBF58476D1CE4E5B9


@external()
def canonical(key: Key) -> Key:
    """The key that stands for a position and its images under the symmetries."""
    raise NotImplementedError


@external()
def hopeless(key: Key, second_player: bool) -> bool:
    """Whether the position is dead for that player, who is sure to get no more than 0."""
    raise NotImplementedError


def offer(listing: Struct, count: int, key: Key, score: int) -> None:
    """A kernel that calls `expand` defines this. It takes a move after `count` others, with its promise."""


@external(offer)
def expand(key: Key, root: bool, listing: Struct, settled: Array[int]) -> int:
    """Offer the moves that need a search, and give their number, or minus a StopReason.

    `settled[0]` gets the best value of the other moves, which is below -TOP if they lose or there are
    none. A win in one move is seen only at the root, or in a game with extra turns: elsewhere the move
    before it was settled as a loss.
    """
    raise NotImplementedError
