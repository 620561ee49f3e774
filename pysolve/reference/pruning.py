"""Alpha-beta with a table of bounds, for as long as it meets no cycle.

A move is stored when it proves its player a better bound, from bounds that were stored before.
So stored moves never lead round in a circle, even in a game with cycles that were not met.
"""

from math import inf
from typing import NamedTuple

from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, Value, simplest
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Rules, Simultaneous, State
from pysolve.model.solver import TrialOver
from pysolve.reference import refusals
from pysolve.reference.recursion import Recursive, run


class CycleMet(Exception):
    """A position repeats on the path. All that the tables hold is still true."""


class Known(NamedTuple):
    lower: Value
    upper: Value
    # The first move that gets the bound which matters to the player who is to move.
    move: Move | None = None

    def mirrored(self) -> "Known":
        return Known(-self.upper, -self.lower, self.move)


class PrunedSearch:
    """One table for each player. While two players' payoffs cancel, the first table serves both."""

    def __init__(self, rules: Rules, limit: float = inf) -> None:
        self.nodes, self._limit = 0, limit
        self._tables: list[dict[State, Known]] = [{} for _ in rules.players]
        self._zero_sum = len(rules.players) == 2
        self._nothing = Known(-inf, inf) if rules.traits.numeric else Known(-1, 1)
        self._path: set[State] = set()
        self._tick = budget().tick

    def value(self, place: Place, player: int) -> Exact:
        if player == 1 and self._zero_sum:
            opposite = self.value(place, 0)
            if self._zero_sum:
                return -opposite
        self._path, self._tick = set(), budget().tick
        value = run(self._search(place, player, -inf, inf))
        assert not isinstance(value, float)
        return simplest(value)

    def known(self, state: State, player: int) -> Known:
        if player == 1 and self._zero_sum:
            return self.known(state, 0).mirrored()
        return self._tables[player].get(state, self._nothing)

    def _search(self, place: Place, player: int, alpha: Value, beta: Value) -> Recursive[Value]:
        """The value if it is inside the window; otherwise a bound that lies between the two."""
        self.nodes += 1
        if self.nodes > self._limit:
            raise TrialOver
        self._tick()
        table = self._tables[player]
        lower, upper, chosen = table.get(place.state, self._nothing)
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper
        node = place.node()
        if isinstance(node, End):
            if self._zero_sum and sum(node.payoffs) != 0:
                self._tables[1] = {state: known.mirrored() for state, known in table.items()}
                self._zero_sum = False
            return node.payoffs[player]
        if isinstance(node, Simultaneous):
            raise refusals.simultaneous_moves(place)
        if place.state in self._path:
            raise CycleMet
        self._path.add(place.state)
        best: Value
        if isinstance(node, Chance):
            best = 0
            for move, probability, state in node.outcomes:
                if probability:
                    best += probability * (yield self._search(place.child(move, state), player, -inf, inf))
            lower = upper = best
        else:
            alpha, beta = max(alpha, lower), min(beta, upper)
            maximising = node.player == player
            best, best_move = -inf if maximising else inf, None
            for move, state in node.moves:
                window = (max(alpha, best), beta) if maximising else (alpha, min(beta, best))
                result = yield self._search(place.child(move, state), player, *window)
                if result > best if maximising else result < best:
                    best, best_move = result, move
                    if len(self._path) == 1:
                        proved = (best, inf) if maximising else (-inf, best)
                        budget().bounds.prove((self, place.state), player, *proved)
                    if best >= beta if maximising else best <= alpha:
                        break
            if best > alpha if maximising else best < beta:
                chosen = best_move
            lower, upper = best if best > alpha else lower, best if best < beta else upper
        self._path.remove(place.state)
        table[place.state] = Known(lower, upper, chosen)
        return best
