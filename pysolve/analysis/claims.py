"""The claims that rules make about themselves, and that solvers take on trust: symmetry and parts."""

from collections import defaultdict
from collections.abc import Hashable
from functools import reduce
from itertools import count
from operator import xor

from pysolve.analysis.problems import Problems, describe
from pysolve.analysis.shapes import compare_shapes
from pysolve.analysis.survey import Survey
from pysolve.model.errors import RuleError, describe_play
from pysolve.model.limits import budget
from pysolve.model.numbers import Exact
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Node, State, Turn, successors, winner_takes
from pysolve.reference.graph import END, Graph

_SUSPECTS = 20


class SymmetryCheck:
    """Positions with equal keys must have the same mover or payoffs, and moves to equal keys.

    A key may leave some symmetric positions apart, so a mismatch is only a suspect until the
    two games are seen to differ.
    """

    def __init__(self, survey: Survey, problems: Problems, warnings: Problems) -> None:
        self._survey, self._problems, self._warnings = survey, problems, warnings
        self._keys: dict[State, Hashable] = {}
        self._first: dict[Hashable, Place] = {}
        self._suspects = 0

    def inspect(self, place: Place, node: Node) -> None:
        if "symmetry" in self._problems:
            return
        other = self._first.setdefault(self.key(place.state), place)
        others = self._survey.nodes[other.state]
        if other is place or isinstance(others, RuleError) or self._outline(node) == self._outline(others):
            return
        self._suspects += 1
        claim = f"this position is declared symmetric to the one after {describe_play(other.played())}"
        if self._suspects <= _SUSPECTS or type(node) is not type(others) or isinstance(node, End):
            likeness = compare_shapes(place, other, self._survey.limit // _SUSPECTS + 1, count_moves=False)
            if likeness.apart:
                ours, theirs = (
                    f"{describe(each.node(), each.rules.players, moves=True)} "
                    f"after {describe_play(each.played())}"
                    for each in likeness.apart
                )
                message = f"false symmetry: {claim}, but {ours}, while {theirs}"
                self._problems.add(
                    "symmetry", message, place, "solvers trust a symmetry, so correct or remove it"
                )
            if likeness.apart or likeness.depth == float("inf"):
                return
        message = (
            f"{claim}, but their moves do not lead to symmetric positions, so the claim is not confirmed"
        )
        self._warnings.add("symmetry", message, place)

    def key(self, state: State) -> Hashable:
        if state not in self._keys:
            self._keys[state] = self._survey.rules.canonical(state)
        return self._keys[state]

    def _outline(self, node: Node) -> object:
        if isinstance(node, End):
            return tuple(node.payoffs)
        if isinstance(node, Chance):
            odds: dict[Hashable, Exact] = defaultdict(int)
            for _, probability, state in node.outcomes:
                odds[self.key(state)] += probability
            return odds
        return [node.player if isinstance(node, Turn) else None, {self.key(s) for _, s in successors(node)}]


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
            problems.add("parts", message, place, "a move must change one part, whatever the others are")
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
        taken = {nim_values[child] for child in graph.children[position]}
        nim_values[position] = next(value for value in count() if value not in taken)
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
