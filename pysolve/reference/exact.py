"""The default solver of the Python engine: prune while possible, and go bottom-up at a cycle."""

from collections.abc import Sequence
from math import inf

from pysolve.graphs.explore import line_from
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.place import Place
from pysolve.model.rules import Rules, Turn
from pysolve.model.solver import Answer, Solver
from pysolve.reference.places import place_in
from pysolve.reference.pruning import CycleMet, PrunedSearch
from pysolve.reference.retrograde import Retrograde


class ExactSolver(Solver):
    """`algorithm` is auto or retrograde. Neither uses a claim of symmetry or parts.

    With `positions`, it is on trial: neither of its ways may enter more than that many.
    """

    def __init__(self, rules: Rules, algorithm: str = "auto", positions: float = inf) -> None:
        self.rules = rules
        self._bottom_up = algorithm == "retrograde"
        self._search = PrunedSearch(rules, positions)
        self._retrograde = Retrograde(rules, positions)

    def solve(self, place: Place) -> Answer:
        budget().bounds.begin(place, (self._search, place.state_in(self.rules)))
        return self._answer(place, whole_line=True)

    def solve_each(self, places: Sequence[Place]) -> list[Answer]:
        return [self._answer(place, whole_line=False) for place in places]

    def _answer(self, place: Place, whole_line: bool) -> Answer:
        place = place_in(self.rules, place)
        if not self._bottom_up:
            try:
                before = self._search.nodes
                values = [self._search.value(place, player) for player in range(len(self.rules.players))]
                nodes = self._search.nodes - before
                return Answer(values, line_from(place, self._best_move, whole_line), nodes, "auto")
            except CycleMet:
                self._bottom_up = True
        solved = self._retrograde
        before = len(solved.graph)
        position = solved.settle(place)
        values = [values[position] for values in solved.values]
        line = line_from(place, self._best_move, whole_line)
        answer = Answer(values, line, max(1, len(solved.graph) - before), "retrograde")
        if solved.approximate[position]:
            answer.status, answer.error = "approximate", solved.error
        return answer

    def _best_move(self, place: Place, turn: Turn) -> Move:
        if not self._bottom_up:
            self._search.value(place, turn.player)
            # No move is stored where all of them get the lowest payoff there is.
            return self._search.known(place.state, turn.player).move or turn.moves[0][0]
        solved = self._retrograde
        position = solved.settle(place)
        least = solved.values[turn.player][position] - (solved.error if solved.approximate[position] else 0)
        # Moves given out before the cycle was met may count on this one, so it stands if it is as good.
        known = self._search.known(place.state, turn.player)
        if known.move is not None and known.lower >= least:
            return known.move
        return turn.moves[solved.choice[position]][0]
