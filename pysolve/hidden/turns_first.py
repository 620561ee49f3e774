"""Rules that allow simultaneous moves may never need one, as in most GDL games."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from pysolve.hidden.mixing import MixingSolver
from pysolve.hidden.wording import Probabilities
from pysolve.model.errors import NotApplicable
from pysolve.model.place import Place
from pysolve.model.rules import Simultaneous, successors
from pysolve.model.solver import Answer, Solver

Found = TypeVar("Found")


class TurnsFirst(MixingSolver):
    """Asks an ordinary solver until that meets a simultaneous move, and from then on the mixing one.

    What the ordinary solver proves without meeting one holds, whatever it pruned.
    """

    def __init__(self, ordinary: Callable[[], Solver], mixing: MixingSolver) -> None:
        self._make_ordinary = ordinary
        self._mixing = mixing
        self._solver: Solver | None = None

    def solve(self, place: Place) -> Answer:
        return self._ask([place], lambda solver: solver.solve(place))

    def solve_each(self, places: Sequence[Place]) -> list[Answer]:
        return self._ask(places, lambda solver: solver.solve_each(places))

    def probabilities(self, place: Place, player: int) -> Probabilities:
        best = self.best_move(place)
        if best is None:
            return self._mixing.probabilities(place, player)
        return {move: int(move == best) for move, _ in successors(place.node())}

    def _ask(self, places: Sequence[Place], question: Callable[[Solver], Found]) -> Found:
        if any(isinstance(place.node(), Simultaneous) for place in places):
            self._solver = self._mixing
        solver = self._solver = self._solver or self._make_ordinary()
        self.engine = solver.engine
        try:
            return question(solver)
        except NotApplicable:
            if solver is self._mixing:
                raise
        self._solver = self._mixing
        return self._ask(places, question)
