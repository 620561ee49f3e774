"""Testing the claim that a position is a sum of independent impartial games."""

from collections.abc import Iterable
from functools import reduce
from itertools import count
from operator import xor

from pysolve.analysis.problems import Problems
from pysolve.graphs.explore import END, Graph
from pysolve.model.errors import RuleError
from pysolve.model.limits import budget
from pysolve.model.place import Place
from pysolve.model.rules import Rules, State, successors, winner_takes
from pysolve.reference.recursion import Recursive, run

_HINT = "a move must change one part, whatever the others are"


def check_parts(graph: Graph, limit: int, problems: Problems) -> bool:
    """Hold each position's nim-value to the nim-sum of its parts. True if all could be tried."""
    rules, tick = graph.rules, budget().tick
    nim_values: dict[int, int] = {}
    if not _add_nim_values(graph, 0, nim_values, problems):
        return True
    most = len(graph) + limit
    for position, place in enumerate(list(graph.places)):
        tick(0)
        try:
            parts = rules.parts(place.state)
            for part in parts:
                first = len(graph)
                if not graph.fits(Place(rules, part), most):
                    return False
                if not _add_nim_values(graph, first, nim_values, problems, place):
                    return True
        except RuleError as fault:
            raise fault.reached_by(place.played()) from None
        values = [nim_values[graph.number[part]] for part in parts]
        if nim_values[position] != (total := reduce(xor, values, 0)):
            message = (
                f"false parts: this position has the nim-value {nim_values[position]}, "
                f"but its parts have {', '.join(map(str, values)) or 'none'}, whose nim-sum is {total}"
            )
            problems.add("parts", message, place, _HINT)
            break
    return True


def _add_nim_values(
    graph: Graph, first: int, nim_values: dict[int, int], problems: Problems, whole: Place | None = None
) -> bool:
    """False if the positions from `first` on are not a game that has nim-values."""
    for component in graph.components(first):
        position = component[0]
        if graph.is_cycle(component) or not _plays_normally(graph, position):
            message = (
                "false parts: they need two players who alternate and lose when stuck, and no chance or cycle"
            )
            problems.add("parts", message, whole or graph.places[position])
            return False
        nim_values[position] = _mex({nim_values[child] for child in graph.children[position]})
    return True


def _plays_normally(graph: Graph, position: int) -> bool:
    player = graph.owner[position]
    if player < 0 or len(graph.rules.players) != 2:
        return player == END
    return all(
        tuple(graph.weights[child]) == winner_takes(player, 2)
        if graph.owner[child] == END
        else graph.owner[child] == 1 - player
        for child in graph.children[position]
    )


def check_parts_by_moves(places: Iterable[Place], rules: Rules, limit: int, problems: Problems) -> None:
    """For positions too large to solve: the claimed nim-values must obey the mex rule among themselves."""
    claims = _Claims(rules, limit)
    for place in places:
        try:
            by_parts, by_moves = run(claims.by_parts(place.state)), run(claims.by_moves(place.state))
        except _OutOfReach:
            return
        except RuleError as fault:
            raise fault.reached_by(place.played()) from None
        if by_parts != by_moves:
            message = (
                f"false parts, here or later: this position has the nim-value {by_parts} by its parts, "
                f"but {by_moves} by the parts that its moves leave"
            )
            problems.add("parts", message, place, _HINT)
            return


class _OutOfReach(Exception):
    """The parts are too many, or lead back to themselves."""


class _Claims:
    """Nim-values as they would be if the parts were right. Up to `limit` positions are taken apart."""

    def __init__(self, rules: Rules, limit: int) -> None:
        self._rules, self._left = rules, limit
        self._sums: dict[State, int] = {}
        self._mexes: dict[State, int] = {}
        self._tick = budget().tick

    def by_parts(self, state: State) -> Recursive[int]:
        if state not in self._sums:
            self._tick(0)
            self._left -= 1
            if self._left < 0:
                raise _OutOfReach
            total = 0
            for part in self._rules.parts(state):
                total ^= yield self.by_moves(part)
            self._sums[state] = total
        return self._sums[state]

    def by_moves(self, state: State) -> Recursive[int]:
        if state not in self._mexes:
            taken = set()
            for _, result in successors(self._rules.node(state)):
                taken.add((yield self.by_parts(result)))
            self._mexes[state] = _mex(taken)
        return self._mexes[state]


def _mex(taken: set[int]) -> int:
    return next(value for value in count() if value not in taken)
