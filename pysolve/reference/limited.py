"""The tree that the textbook searches walk: the game's own, less what the options cut away."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import inf

from pysolve.model.numbers import Exact, Value
from pysolve.model.options import Options
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Rules, Simultaneous, Turn
from pysolve.model.trace import Fate
from pysolve.reference import refusals

# A move's number in the rules' order, and where it leads.
Branch = tuple[int, Place]


@dataclass(slots=True)
class Leaf:
    payoffs: Sequence[Value]
    estimated: bool = False

    @property
    def cancels(self) -> bool:
        return len(self.payoffs) == 2 and self.payoffs[0] == -self.payoffs[1]


@dataclass(slots=True)
class Fork:
    """A player's turn, or chance's if `player` is None."""

    player: int | None
    branches: list[Branch]
    odds: Sequence[Exact] = ()
    dropped: Sequence[tuple[int, Fate]] = ()


class SearchTree:
    def __init__(self, rules: Rules, options: Options) -> None:
        self.rules = rules
        self.options = options
        self._decisive = rules.traits.wins_are_infinite
        self._ranked = options.keep is not None or options.threshold is not None or options.order != "rules"

    def expand(self, place: Place, depth: int) -> Leaf | Fork:
        """What the search finds at `place`, which lies `depth` moves below its root."""
        if self.rules.infinite_leaves and place.state in self.rules.infinite_leaves:
            return Leaf(self.rules.infinite_leaves[place.state])
        node = place.node()
        if isinstance(node, End):
            return Leaf(node.payoffs if self.options.depth is None else list(map(self._worth, node.payoffs)))
        if depth == self.options.depth:
            seats = range(len(self.rules.players))
            return Leaf([place.ask(self.rules.estimate, seat) for seat in seats], True)
        if isinstance(node, Simultaneous):
            raise refusals.simultaneous_moves(place)
        if isinstance(node, Chance):
            children = [place.child(move, state) for move, _, state in node.outcomes]
            return Fork(None, list(enumerate(children, 1)), [odds for _, odds, _ in node.outcomes])
        return self._turn(place, node)

    def key(self, place: Place, depth: int) -> Hashable:
        """Equal where the subtrees are. One that repeats along a path is a cycle that has no end."""
        return place.state if self.options.depth is None else (place.state, depth)

    def _turn(self, place: Place, turn: Turn) -> Fork:
        branches = [(number, place.child(*move)) for number, move in enumerate(turn.moves, 1)]
        dropped: list[tuple[int, Fate]] = []

        def retain(kept: Sequence[Branch], reason: Fate) -> list[Branch]:
            numbers = {number for number, _ in kept}
            dropped.extend((number, reason) for number, _ in branches if number not in numbers)
            return [branch for branch in branches if branch[0] in numbers]

        options = self.options
        if options.symmetry:
            firsts = {branch[1].ask(self.rules.canonical): branch for branch in reversed(branches)}
            branches = retain(list(firsts.values()), "symmetry")
        if self._ranked:
            scores = {number: self._score(child, turn.player) for number, child in branches}

            def ranked(best_first: bool) -> list[Branch]:
                return sorted(branches, key=lambda branch: scores[branch[0]], reverse=best_first)

            if options.threshold is not None:
                passing = [branch for branch in branches if scores[branch[0]] >= options.threshold]
                branches = retain(passing or ranked(True)[:1], "threshold")
            if options.keep is not None:
                branches = retain(ranked(True)[: options.keep], "keep")
            if options.order != "rules":
                branches = ranked(options.order == "best")
        return Fork(turn.player, branches, dropped=dropped)

    def _score(self, place: Place, seat: int) -> Value:
        if place.state in self.rules.infinite_leaves:
            return self.rules.infinite_leaves[place.state][seat]
        node = place.node()
        if isinstance(node, End):
            return self._worth(node.payoffs[seat])
        return place.ask(self.rules.estimate, seat)

    def _worth(self, payoff: Exact) -> Value:
        """A payoff on the scale of the estimates."""
        return payoff * inf if self._decisive and abs(payoff) == 1 else payoff
