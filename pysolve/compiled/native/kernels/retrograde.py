"""Retrograde analysis: number every position, reverse the moves, work back from the ends, and sort.

Values are for the player to move. A position where an ending holds gets no number: a move to it is an *exit*.
"""

from ..subset import (
    Array,
    Struct,
    atomic_add,
    atomic_load,
    compare_and_swap,
    constant,
    export,
    i8,
    i16,
    i64,
    inline,
    local,
    prefetch,
    u32,
    u64,
)
from .game import TOP, Key, canonical, expand, hash_of
from .numbering import Numbering, scrambled
from .successors import GOES_ON, Moves, Packed, Packer, ending, same_mover
from .successors import offer as offer

# For a census: symmetric positions stay apart, ends are numbered, and every move is kept.
CENSUS = constant("CENSUS", False)
COUNTS_ENDS = constant("COUNTS_ENDS", False)
# Whether to stop at a position with two moves to one result.
NO_TWINS = constant("NO_TWINS", False)
NO_EXIT = -TOP - 1
# Why a worker stops, beside a StopReason.
MISFIT, CROWDED, TWINS = 10, 11, 12
# A position's state is the number of its moves that are not yet known to lose, or else these and a distance.
SETTLED, GAINS = 1 << 31, 1 << 30
BATCH = 256
_AHEAD = 16
_QUEUED = 256
_FEW = 12
Value = i8 if TOP < 2**7 - 1 else i16 if TOP < 2**15 - 1 else int


class Child(Struct):
    key: Packed
    code: u64
    # Its place among the edges, or for an end, -2 + the sign of its value.
    edge: int


class Worker(Struct):
    packer: Packer
    positions: Numbering
    ends: Numbering
    moves: Moves
    # Room for BATCH children and the moves of one more position.
    children: Array[Child]
    # For each position from the first: the number of its edges, and the value of its best exit.
    degrees: Array[u32]
    exits: Array[Value]  # type: ignore[valid-type]
    # Twice the number of the result, plus 1 if the same player moves there.
    edges: Array[u32]
    used: int
    # How many more children there is room for.
    room: int
    # New ends that are lost, drawn and won.
    tallies: Array[int]
    trouble: int
    culprit: Key


def _enter(worker: Worker, count: int) -> None:
    """Look up children together, so that their cache misses overlap."""
    children, positions, ends = worker.children, worker.positions, worker.ends
    for n in range(count):
        if children[n].edge >= 0:
            positions.fetch_key(children[n].code)
    for n in range(count):
        child = children[n]
        if child.edge >= 0:
            number, _ = positions.add(child.key, child.code)
            worker.edges[child.edge] |= 2 * number
        elif ends.include(child.key, child.code):
            worker.tallies[child.edge + 3] += 1


def _has_twins(keys: Array[Key], count: int) -> bool:
    for one in range(count):
        for other in range(one):
            if keys[one] == keys[other]:
                return True
    return False


@export
def explore(worker: Worker, first: int, last: int) -> int:
    """Expand the positions from `first` until `last`, or until room or new ones run out. Gives the next."""
    value, packer, positions, pending = local(int, 1), worker.packer, worker.positions, 0
    number = first
    while number < last and worker.trouble == 0:
        if pending >= BATCH or number >= atomic_load(positions.count, 0):
            _enter(worker, pending)
            pending = 0
            if number >= atomic_load(positions.count, 0):
                break
        key = packer.unpack(positions.keys[number])
        count = ending(key, value) if CENSUS else GOES_ON
        if count == GOES_ON:
            count = expand(key, False, worker.moves, value)
        if count < 0 or count > worker.moves.capacity:
            worker.trouble = -count if count < 0 else CROWDED
            break
        if NO_TWINS and _has_twins(worker.moves.keys, count):
            worker.trouble = TWINS
        if count > worker.room:
            break
        worker.room -= count
        best, used = NO_EXIT, worker.used
        for n in range(count):
            result = worker.moves.keys[n]
            status, again = GOES_ON if CENSUS else ending(result, value), same_mover(key, result)
            if status < 0:
                worker.trouble = -status
            if status == 0:
                best = max(best, value[0] if again else -value[0])
            if status == GOES_ON or COUNTS_ENDS:
                if not CENSUS:
                    result = canonical(result)
                child = worker.children[pending]
                packed, fits = packer.pack(result)
                if not fits:
                    worker.trouble, worker.culprit = MISFIT, result
                child.key, child.code = packed, scrambled(packed)
                pending += 1
                if status == GOES_ON:
                    child.edge, worker.edges[used] = used, again
                    used += 1
                    prefetch(positions.slots[positions.home(child.code) :])
                else:
                    child.edge = -2 + max(-1, min(1, value[0]))
                    prefetch(worker.ends.slots[worker.ends.home(child.code) :])
        if worker.trouble != 0:
            break
        # No degree is as large as this mark of a position with no move.
        worker.degrees[number - first] = used - worker.used if count > 0 or CENSUS else SETTLED
        worker.exits[number - first] = best if count > 0 or CENSUS else value[0]
        worker.used = used
        number += 1
    if worker.trouble == 0 or worker.trouble == CROWDED:
        _enter(worker, pending)
    return number


@export
def add_root(worker: Worker, key: Key) -> bool:
    packed, fits = worker.packer.pack(key)
    if fits:
        worker.positions.add(packed, scrambled(packed))
    return fits


@export
def rehash(old: Array[u64], first: int, last: int, new: Numbering) -> None:
    """Slots keep their order, so this reads and writes nearly in sequence."""
    for at in range(first, last):
        if old[at] != 0:
            new.put(old[at])


@export
def parent_of(worker: Worker, number: int) -> int:
    """The nearest earlier position with a move to this one, or -1."""
    value, keys = local(int, 1), worker.positions.keys
    wanted = worker.packer.unpack(keys[number])
    for parent in range(number - 1, -1, -1):
        key = worker.packer.unpack(keys[parent])
        count = expand(key, False, worker.moves, value) if ending(key, value) == GOES_ON else 0
        for n in range(min(count, worker.moves.capacity)):
            if (worker.moves.keys[n] if CENSUS else canonical(worker.moves.keys[n])) == wanted:
                return parent
    return -1


@export
def wander(moves: Moves, walkers: Array[Key], count: int, seed: u64, codes: Array[u64]) -> int:
    """Each makes a random move that does not end the game. Gives how many could, with a hash for each."""
    value, left = local(int, 1), 0
    for walker in range(count):
        choices = 0
        for n in range(min(expand(walkers[walker], False, moves, value), moves.capacity)):
            if ending(moves.keys[n], value) == GOES_ON:
                moves.keys[choices] = moves.keys[n]
                choices += 1
        if choices > 0:
            drawn = scrambled(Packed(scrambled(Packed(seed + u64(walker))))) >> 32
            key = canonical(moves.keys[i64(drawn * u64(choices) >> 32)])
            walkers[left], codes[left] = key, hash_of(key)
            left += 1
    return left


class Graph(Struct):
    # The edges into each position lie from its start to the next one's, in `parents`.
    starts: Array[int]
    parents: Array[u32]
    states: Array[u32]
    # Each position's best exit, and once it is settled, its value.
    values: Array[Value]  # type: ignore[valid-type]
    # The positions in the order in which they were settled.
    queue: Array[u32]
    length: Array[int]


@export
def count_parents(graph: Graph, edges: Array[u32], count: int, low: int, high: int) -> None:
    """Each thread has the results from `low` to `high` to itself, so nothing need be atomic."""
    for n in range(count):
        ahead = edges[min(n + 2 * _AHEAD, count - 1)] >> 1
        prefetch(graph.starts[ahead if low <= ahead < high else low :])
        child = edges[n] >> 1
        own = low <= child < high
        graph.starts[child if own else low] += 1 if own else 0


@export
def reverse(graph: Graph, edges: Array[u32], first: int, last: int, low: int, high: int) -> None:
    """Each of `starts` comes down from the end of its position's edges."""
    mine, count, at = local(int, 2 * _QUEUED + 2), 0, 0
    for parent in range(first, last):
        degree = graph.states[parent] & ~SETTLED
        for n in range(at, at + degree):
            child = edges[n] >> 1
            mine[2 * count], mine[2 * count + 1] = child, 2 * parent + (edges[n] & 1)
            count += 1 if low <= child < high else 0
            if count == _QUEUED:
                _place(graph, mine, count)
                count = 0
        at += degree
    _place(graph, mine, count)


def _place(graph: Graph, pairs: Array[int], count: int) -> None:
    for n in range(count):
        prefetch(graph.starts[pairs[2 * n] :])
    for n in range(count):
        graph.starts[pairs[2 * n]] -= 1
        pairs[2 * n] = graph.starts[pairs[2 * n]]
        prefetch(graph.parents[pairs[2 * n] :])
    for n in range(count):
        graph.parents[pairs[2 * n]] = pairs[2 * n + 1]


@export
def await_exits(graph: Graph, first: int, last: int) -> None:
    """A position's exits count as one more move."""
    for number in range(first, last):
        if graph.states[number] != SETTLED and graph.values[number] != NO_EXIT:
            graph.states[number] += 1


@inline
def _learn(graph: Graph, number: int, gains: bool, distance: int) -> bool:
    """One move gains or loses this level's amount. Gives whether that settles the position."""
    while True:
        state = atomic_load(graph.states, number)
        if state >= SETTLED:
            return False
        new = SETTLED | GAINS | distance if gains else SETTLED | distance if state == 1 else state - 1
        if compare_and_swap(graph.states, number, state, new) == state:
            return new >= SETTLED


def _enqueue(graph: Graph, settled: Array[u32], count: int) -> None:
    at = atomic_add(graph.length, 0, count)
    for n in range(count):
        graph.queue[at + n] = settled[n]


@export
def seed(graph: Graph, order: Array[u32], first: int, last: int, level: int, stuck: bool) -> None:
    """Queue the positions with no move that are worth this much, or else take the exits that are."""
    settled, count = local(u32, _QUEUED), 0
    for at in range(first, last):
        number = order[at] if TOP > 1 else at
        value: int = graph.values[number]
        if abs(value) != level:
            continue
        if stuck and graph.states[number] == SETTLED:
            graph.states[number] |= GAINS if value > 0 else 0
        elif stuck or not _learn(graph, number, value > 0, 1):
            continue
        settled[count] = number
        count += 1
        if count == _QUEUED:
            _enqueue(graph, settled, count)
            count = 0
    _enqueue(graph, settled, count)


@export
def propagate(graph: Graph, first: int, last: int, level: int, alone: bool) -> int:
    """Tell the parents of these in the queue. They must be of one distance, unless a thread runs `alone`
    and follows the queue as it grows. Gives the next in the queue."""
    settled, count, at = local(u32, _QUEUED), 0, first
    queue, starts, parents = graph.queue, graph.starts, graph.parents
    known = graph.length[0] if alone else last
    while at < last:
        if at == known:
            _enqueue(graph, settled, count)
            count, known = 0, graph.length[0]
            if at == known:
                break
        if at + 3 * _AHEAD < known:
            far, near = queue[at + 3 * _AHEAD], queue[at + _AHEAD // 2]
            prefetch(starts[far:])
            prefetch(graph.states[far:])
            prefetch(parents[starts[queue[at + 3 * _AHEAD // 2]] :])
            for n in range(starts[near], starts[near + 1]):
                prefetch(graph.states[parents[n] >> 1 :])
        number = queue[at]
        state = graph.states[number]
        if TOP > 1:
            graph.values[number] = level if state & GAINS else -level
        for n in range(starts[number], starts[number + 1]):
            gains = bool(state & GAINS) == bool(parents[n] & 1)
            if _learn(graph, parents[n] >> 1, gains, (state & (GAINS - 1)) + 1):
                settled[count] = parents[n] >> 1
                count += 1
                if count == _QUEUED:
                    _enqueue(graph, settled, count)
                    count = 0
        at += 1
    _enqueue(graph, settled, count)
    return at


@export
def conclude(graph: Graph, first: int, last: int) -> None:
    """Leave each position's value, and its distance in place of its state. What is unsettled is drawn."""
    for number in range(first, last):
        state = graph.states[number]
        if state < SETTLED:
            graph.values[number] = 0
        elif TOP == 1 and state != SETTLED:
            graph.values[number] = 1 if state & GAINS else -1
        graph.states[number] = state & (GAINS - 1) if state >= SETTLED else 0


@inline
def _swap(graph: Graph, keys: Array[Packed], one: int, other: int) -> None:
    keys[one], keys[other] = keys[other], keys[one]
    graph.states[one], graph.states[other] = graph.states[other], graph.states[one]
    graph.values[one], graph.values[other] = graph.values[other], graph.values[one]


@export
def partition(graph: Graph, keys: Array[Packed], first: int, last: int) -> int:
    """Quicksort's step, about the median of three keys drawn at random, with no branch to mispredict."""
    drawn = scrambled(Packed(u64(first + (last << 32))))
    a = first + i64((drawn >> 32) * u64(last - first) >> 32)
    b, c = first + last - 1 - a, (first + last) >> 1
    middle = (
        b
        if (keys[a] < keys[b]) == (keys[b] < keys[c])
        else a
        if (keys[b] < keys[a]) == (keys[a] < keys[c])
        else c
    )
    _swap(graph, keys, middle, last - 1)
    pivot, split = keys[last - 1], first
    for at in range(first, last - 1):
        below = keys[at] < pivot
        _swap(graph, keys, at, split)
        split += below
    _swap(graph, keys, split, last - 1)
    return split


@export
def sort(graph: Graph, keys: Array[Packed], first: int, last: int) -> None:
    while last - first > _FEW:
        split = partition(graph, keys, first, last)
        if split - first < last - split:
            sort(graph, keys, first, split)
            first = split + 1
        else:
            sort(graph, keys, split + 1, last)
            last = split
    for at in range(first + 1, last):
        while at > first and keys[at] < keys[at - 1]:
            _swap(graph, keys, at, at - 1)
            at -= 1
