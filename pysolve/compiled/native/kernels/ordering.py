"""The moves of one position, listed in one of several orders. Nothing here bears on a value."""

from ..subset import Array, Struct, constant, f32, i64, inline, prefetch
from .game import Key, canonical, mover
from .network import Network
from .scores import HAS_ESTIMATE, SCORE_BITS, banked, estimate
from .transposition import TranspositionTable

BY_RULES, BY_SCORE, BY_ESTIMATE, BY_NETWORK = 0, 1, 2, 3
# A game that is soon solved need not wait for the code that only a long search uses.
TUNED = constant("TUNED", True)
# In the network's order, a score has the guess above the hint, and this is the unit of both.
HINT_BITS, ONE = 16, 4096.0
_PREFETCHED_MOVES = 3
# Only so many moves are kept in order, as sorting a million by insertion would take hours.
_SORTED_MOVES = 128
_EXTRA_TURN = 1 << 42


class Move(Struct):
    score: int
    key: Key


class Listing(Struct):
    """Where the moves of one position go."""

    key: Key
    order: int
    moves: Array[Move]
    room: int
    # Whether to start fetching the first moves' entries from this table.
    prefetches: bool
    table: TranspositionTable
    network: Network
    # The network's sums for the position.
    sums: Array[f32]

    @inline
    def begin(self, key: Key, order: int) -> None:
        self.key, self.order = key, order
        if TUNED and order == BY_NETWORK:
            self.network.sum_up(self.sums, key, mover(key))

    @inline
    def rescored(self, key: Key, score: int) -> int:
        player = mover(self.key)
        if SCORE_BITS and self.order == BY_SCORE:
            return banked(key, player) + _EXTRA_TURN * (mover(key) == player)
        if HAS_ESTIMATE and self.order == BY_ESTIMATE:
            return estimate(key, player)
        if TUNED and self.order == BY_NETWORK:
            network = self.network
            hint = max(-4.0, min((float(score) - network.hint_centre) * network.hint_scale, 4.0))
            guess = network.guess(self.sums, self.key, key, hint)
            if SCORE_BITS:
                guess += float(banked(key, player)) / network.payoff_scale
            return i64(int(guess * ONE) << HINT_BITS) | int((hint + 4.0) * ONE)
        return score


@inline
def guess_of(score: int) -> float:
    return float(score >> HINT_BITS) / ONE


@inline
def hint_of(score: int) -> float:
    return float(score & (1 << HINT_BITS) - 1) / ONE - 4.0


def offer(listing: Listing, count: int, key: Key, score: int) -> None:
    """Insert a move behind those with at least its score. Without room it is only counted."""
    if count >= listing.room:
        return
    moves, place = listing.moves, count
    score = listing.rescored(key, score)
    if place >= _SORTED_MOVES:
        if moves[_SORTED_MOVES - 1].score >= score:
            moves[place].score, moves[place].key = score, key
            return
        place = _SORTED_MOVES - 1
        moves[count] = moves[place]
    while place > 0 and moves[place - 1].score < score:
        # Field by field, as one wide load of what was just stored in two parts would stall.
        moves[place].score = moves[place - 1].score
        moves[place].key = moves[place - 1].key
        place -= 1
    moves[place].score, moves[place].key = score, key
    # Most of a search is spent waiting for the table, so fetch some buckets while listing the rest.
    if place < _PREFETCHED_MOVES and listing.prefetches:
        prefetch(listing.table.bucket(canonical(key)))
