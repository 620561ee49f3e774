"""Counts over the graph of a game that `retrograde.py` has listed."""

from ..subset import Array, Struct, Unsigned, constant, export, u32
from .game import Key, canonical
from .numbering import Numbering, scrambled
from .successors import Packed, Packer


class Tally(Unsigned):
    bits = constant("TALLY_BITS", 64)


class Flow(Struct):
    """Plays flow down the edges, in an order in which each position comes after all its parents."""

    starts: Array[int]
    edges: Array[u32]
    # How many edges into each position are yet to be followed, and how many plays have reached it.
    waiting: Array[u32]
    arrivals: Array[Tally]
    queue: Array[u32]
    length: int
    plays: Tally
    nodes: Tally
    overflowed: bool


@export
def count_edges(flow: Flow, first: int, last: int) -> None:
    for n in range(first, last):
        flow.waiting[flow.edges[n] >> 1] += 1


@export
def advance(flow: Flow, at: int, last: int) -> int:
    """Gives the next in the queue. Positions in or below a cycle never join it."""
    while at < min(last, flow.length):
        number = flow.queue[at]
        count = flow.arrivals[number]
        flow.nodes += count
        flow.overflowed |= flow.nodes < count
        if flow.starts[number] == flow.starts[number + 1]:
            flow.plays += count
        for n in range(flow.starts[number], flow.starts[number + 1]):
            child = flow.edges[n] >> 1
            flow.arrivals[child] += count
            flow.overflowed |= flow.arrivals[child] < count
            flow.waiting[child] -= 1
            if flow.waiting[child] == 0:
                flow.queue[flow.length] = child
                flow.length += 1
        at += 1
    return at


@export
def classify(
    packer: Packer, keys: Array[Packed], classes: Numbering, misfit: Array[Key], first: int, last: int
) -> int:
    """Count the new symmetry classes among these positions. Gives -1 if an image does not fit its key."""
    count = 0
    for number in range(first, last):
        key = canonical(packer.unpack(keys[number]))
        packed, fits = packer.pack(key)
        if not fits:
            misfit[0] = key
            return -1
        count += classes.include(packed, scrambled(packed))
    return count
