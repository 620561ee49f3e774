"""Lists the graph of a game with chance. It is compiled twice: for the players' moves, and for chance's."""

from ..subset import Array, export
from .game import Key, expand
from .numbering import Numbering, scrambled
from .retrograde import rehash as rehash
from .successors import GOES_ON, Moves, Packed, ending
from .successors import offer as offer


@export
def find_endings(keys: Array[Key], count: int, states: Array[int], values: Array[int]) -> None:
    for at in range(count):
        states[at] = ending(keys[at], values[at:])


@export
def list_results(
    keys: Array[Key], count: int, states: Array[int], values: Array[int], degrees: Array[int], into: Moves
) -> int:
    """For the positions where play goes on. Gives the number of results, which may be past the capacity."""
    total, start, capacity = 0, into.keys, into.capacity
    for at in range(count):
        degrees[at] = 0
        if states[at] == GOES_ON:
            into.keys, into.capacity = start[min(total, capacity) :], capacity - total
            degrees[at] = expand(keys[at], False, into, values[at:])
            total += max(0, degrees[at])
    into.keys, into.capacity = start, capacity
    return total


@export
def number_keys(
    positions: Numbering, keys: Array[Key], count: int, numbers: Array[int], adding: bool
) -> None:
    """Unless `adding`, a new key gets -1."""
    for at in range(count):
        key = Packed(keys[at])
        if adding:
            number, _ = positions.add(key, scrambled(key))
            numbers[at] = number
        else:
            numbers[at] = positions.find(key, scrambled(key))
