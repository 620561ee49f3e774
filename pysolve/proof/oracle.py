"""A solver's answers and the rules' nodes, asked for in batches and remembered."""

from collections.abc import Iterable, Sequence

from pysolve.graphs import explore
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, exact
from pysolve.model.place import Place
from pysolve.model.refusals import simultaneous_moves
from pysolve.model.rules import Chance, Node, Simultaneous, State, successors
from pysolve.model.solver import Answer, Solver

BATCH = 500


class Oracle:
    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self._answers: dict[State, Answer] = {}

    def prepare(self, places: Iterable[Place]) -> None:
        """Solve together the positions that are about to be asked for."""
        missing = {place.state: place for place in places if place.state not in self._answers}
        if missing:
            self._answers.update(zip(missing, self.solver.solve_each(list(missing.values())), strict=True))

    def answer(self, place: Place) -> Answer:
        self.prepare([place])
        return self._answers[place.state]

    def value(self, place: Place, seat: int) -> Exact:
        return exact(self.answer(place).values[seat])

    def best_for(self, children: Sequence[Place], seat: int, sign: int) -> list[Place]:
        """Those that may be the best for `seat`, or with a sign of -1 the worst. The likeliest is first."""
        self.prepare(children)
        ranked = sorted(children, key=lambda child: -sign * self.value(child, seat))
        least = sign * self.value(ranked[0], seat) - self.answer(ranked[0]).error
        return [c for c in ranked if sign * self.value(c, seat) + self.answer(c).error >= least]


def nodes_at(places: Sequence[Place]) -> list[Node]:
    """The node of each place. Simultaneous moves are refused."""
    nodes: list[Node] = []
    for place, node in explore.nodes_at(places[0].rules, places) if places else ():
        if isinstance(node, Simultaneous):
            raise simultaneous_moves("a proof", place.played())
        nodes.append(node)
    return nodes


def possible(place: Place, node: Node) -> dict[Move, Place]:
    """Where each move leads, leaving out the outcomes whose probability is 0."""
    if isinstance(node, Chance):
        return {move: place.child(move, state) for move, probability, state in node.outcomes if probability}
    return {move: place.child(move, state) for move, state in successors(node)}
