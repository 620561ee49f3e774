"""Fail-soft alpha-beta with a null window and a transposition table: the test that MTD(f) repeats.

A search asks whether the mover can get `goal`. A value at or above the goal is a lower bound on the
true one, and any other is an upper bound. The stack is explicit, so that `run` can return to Python at
any position, to let it check the clock or find more memory, and then go on.
"""

from ...form.program import StopReason
from ..subset import Array, Struct, export, inline, leading_zeros, local, prefetch
from .game import TOP, Key, canonical, expand, hopeless, mover
from .transposition import Entry, TranspositionTable, key_of, lower_bound, upper_bound, work_of

# What `run` gives, if not a StopReason.
DONE, NO_FUEL, NO_FRAMES, NO_MOVES = 0, -1, -2, -3
_UNDECIDED = TOP + 1
_PREFETCHED_MOVES = 3


class Move(Struct):
    score: int
    key: Key


class Frame(Struct):
    key: Key
    goal: int
    # Its moves are first..end of the search's, and those before `next` have been tried.
    first: int
    next: int
    end: int
    best: int
    # Positions entered, up to this one.
    entered: int


class Search(Struct):
    table: TranspositionTable
    frames: Array[Frame]
    frame_room: int
    moves: Array[Move]
    move_room: int
    depth: int
    # Positions entered.
    nodes: int
    # The moves that may still be listed before returning.
    fuel: int
    # The value found, or the room for moves that is wanted.
    result: int


class Listing(Struct):
    """Where the moves of one position go."""

    moves: Array[Move]
    room: int
    table: TranspositionTable


@export
def run(search: Search) -> int:
    """Search on from the frame at the search's depth, which has its key, goal and first move."""
    table, frames, depth = search.table, search.frames, search.depth
    while True:
        search.depth = depth
        if depth + 1 >= search.frame_room:
            return NO_FRAMES
        if search.fuel <= 0:
            return NO_FUEL
        frame = frames[depth]
        key = frame.key = canonical(frame.key)
        search.nodes += 1
        # The root is always expanded, as its best move is wanted.
        value = _cutoff(table, key, frame.goal) if depth else _UNDECIDED
        if value != _UNDECIDED:
            depth -= 1
            frame = _back_up(frame, value, frames[depth])
        elif depth and _repeats(frames, depth, key):
            return StopReason.CYCLE
        else:
            status = _list_moves(search, frame)
            if status != DONE:
                search.nodes -= 1
                return status
        while frame.best >= frame.goal or frame.next == frame.end:
            value = _finish(table, frame, search.nodes)
            if depth == 0:
                search.result = value
                return DONE
            depth -= 1
            frame = _back_up(frame, value, frames[depth])
        depth += 1
        _descend(frame, search.moves, frames[depth])


@inline
def _cutoff(table: TranspositionTable, key: Key, goal: int) -> int:
    """A bound that answers the question without a search, if there is one."""
    bucket = table.bucket(key)
    prefetch(bucket)
    # A goal of 1 asks whether the mover can win, and a goal of 0 whether the other cannot.
    if hopeless(key, mover(key) ^ (goal == 0)) and 0 <= goal <= 1:
        return 0
    entry = table.probe(bucket, key)
    low, high = lower_bound(entry), upper_bound(entry)
    return low if low >= goal else high if high < goal else _UNDECIDED


@inline
def _repeats(frames: Array[Frame], depth: int, key: Key) -> bool:
    """Brent's test: a search that goes round a cycle comes back to where it was at some power of two."""
    power = 1 << (63 - leading_zeros(depth))
    return frames[power - 1].key == key


@inline
def _list_moves(search: Search, frame: Frame) -> int:
    listing, settled = Listing(), local(int, 1)
    listing.moves, listing.room = search.moves[frame.first :], search.move_room - frame.first
    listing.table = search.table
    count = expand(frame.key, search.depth == 0, listing, settled)
    if count < 0:
        return -count
    if count > listing.room:
        search.result = frame.first + count
        return NO_MOVES
    frame.next, frame.end, frame.best = frame.first, frame.first + count, settled[0]
    frame.entered = search.nodes
    search.fuel -= count
    return DONE


def offer(listing: Listing, count: int, key: Key, score: int) -> None:
    """Insert a move behind those with at least its score. Without room it is only counted."""
    if count >= listing.room:
        return
    moves, place = listing.moves, count
    while place > 0 and moves[place - 1].score < score:
        # Field by field, as one wide load of what was just stored in two parts would stall.
        moves[place].score = moves[place - 1].score
        moves[place].key = moves[place - 1].key
        place -= 1
    moves[place].score, moves[place].key = score, key
    # Most of a search is spent waiting for the table, so fetch some buckets while listing the rest.
    if place < _PREFETCHED_MOVES:
        prefetch(listing.table.bucket(canonical(key)))


@inline
def _descend(frame: Frame, moves: Array[Move], child: Frame) -> None:
    """Set up the frame for the next move. After an extra turn the goal stays as it is."""
    key, goal = moves[frame.next].key, frame.goal
    frame.next += 1
    child.goal = 1 - goal if mover(key ^ frame.key) else goal
    child.key, child.first = key, frame.end


@inline
def _finish(table: TranspositionTable, frame: Frame, nodes: int) -> int:
    """Store the bound that the moves gave."""
    value = max(frame.best, -TOP)
    work = 64 - leading_zeros(nodes - frame.entered + 1)
    reached = value >= frame.goal
    table.store(frame.key, work, value if reached else -TOP, TOP if reached else value)
    return value


@inline
def _back_up(frame: Frame, value: int, parent: Frame) -> Frame:
    """Hand a value to the parent, as negamax does."""
    parent.best = max(parent.best, -value if mover(frame.key ^ parent.key) else value)
    return parent


@export
def rehash(old: Array[Entry], start: int, end: int, table: TranspositionTable) -> None:
    """Copy some entries of an old table into a new one."""
    for index in range(start, end):
        entry = old[index]
        if entry:
            table.store(key_of(entry), work_of(entry), lower_bound(entry), upper_bound(entry))
