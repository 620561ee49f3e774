"""How soon one side can force an ending, so that a winner can hurry and a loser can hold out."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from math import inf

from pysolve.model.limits import budget
from pysolve.model.numbers import Exact
from pysolve.model.place import Place
from pysolve.model.rules import End, State, Turn, successors
from pysolve.reference.recursion import Recursive, run
from pysolve.reference.searches import OutOfTime


class Race:
    """The players in `team` try to reach an ending whose payoffs pass `goal`. What is learnt is kept.

    The others may not delay by a move whose result is a `blunder`. `entering` hears of each position.
    """

    def __init__(
        self,
        team: set[int],
        goal: Callable[[Sequence[Exact]], bool],
        blunder: Callable[[Place], bool] | None = None,
        entering: Callable[[], None] = lambda: None,
    ) -> None:
        self._team = team
        self._goal = goal
        self._blunder, self._entering = blunder, entering
        # The most moves that are known to be too few, and the fewest that are known to be enough.
        self._known: dict[State, tuple[float, float]] = {}
        self._deadline = inf

    def fastest(self, choices: Sequence[Place], seconds: float) -> Place | None:
        """The choice from which the team arrives soonest, if one is found in time."""
        self._deadline = time.monotonic() + seconds
        with suppress(OutOfTime):
            for moves in count():
                for choice in choices:
                    if run(self._within(choice, moves)):
                        return choice
        # An earlier search may have found a way, and leaving it could lead round in a circle.
        best = min(choices, key=lambda choice: self._bounds(choice)[1])
        return best if self._bounds(best)[1] < inf else None

    def slowest(self, choices: Sequence[Place], seconds: float) -> list[Place]:
        """The choices that hold the team off longest, as far as there is time to see."""
        self._deadline = time.monotonic() + seconds
        with suppress(OutOfTime):
            for moves in count():
                holding = [choice for choice in choices if not run(self._within(choice, moves))]
                choices = holding or choices[:1]
                if len(choices) == 1:
                    break
        return list(choices)

    def arrives(self, place: Place, moves: int) -> bool:
        """Whether so many moves are enough."""
        self._deadline = inf
        return run(self._within(place, moves))

    def distance(self, place: Place) -> int:
        """The fewest moves that are enough, where it is known that some number is."""
        self._deadline = inf
        while True:
            too_few, enough = self._bounds(place)
            if enough == too_few + 1:
                return int(enough)
            # A search that is too deep costs far more than one that is too shallow.
            run(self._within(place, int(min(too_few + 1 + max(too_few, 0) // 8, (too_few + enough) / 2))))

    def step(self, place: Place, left: int) -> Place:
        """The result of a best move, from a place whose distance is one more than `left`."""
        return next(
            child
            for child in place.children()
            if run(self._within(child, left))
            and not run(self._within(child, left - 1))
            and not (self._blunder and self._blunder(child))
        )

    def _bounds(self, place: Place) -> tuple[float, float]:
        return self._known.get(place.state, (-1, inf))

    def _within(self, place: Place, moves: int) -> Recursive[bool]:
        if time.monotonic() > self._deadline:
            raise OutOfTime
        too_few, enough = self._bounds(place)
        if not too_few < moves < enough:
            return moves >= enough
        self._entering()
        budget().tick()
        node = place.node()
        if isinstance(node, End):
            self._known[place.state] = (-1, 0) if self._goal(node.payoffs) else (inf, inf)
            return self._goal(node.payoffs)
        # The team needs one good move of its own, but must answer all those of the others and of chance.
        ours = isinstance(node, Turn) and node.player in self._team
        forced = moves > 0 and not ours
        for move, state in successors(node) if moves else ():
            child = place.child(move, state)
            if (yield self._within(child, moves - 1)) != ours:
                continue
            if ours or not (self._blunder and self._blunder(child)):
                forced = ours
                break
        too_few, enough = self._bounds(place)
        self._known[place.state] = (too_few, min(enough, moves)) if forced else (max(too_few, moves), enough)
        return forced
