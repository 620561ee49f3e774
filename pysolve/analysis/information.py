"""What players can tell apart. A player remembers their own moves and each change of their view."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import product

from pysolve.analysis.problems import Problems, listed
from pysolve.analysis.survey import Survey
from pysolve.model.errors import NotApplicable, RuleError, describe_play
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.place import Place
from pysolve.model.rules import Node, Simultaneous, State, Turn, successors

View = Callable[[State], Hashable]
# How many memories are followed for each position of the limit.
_MEMORIES = 4


class Recall:
    """One player's decisions, each with what the player then remembers under each of several views.

    A position is entered once for every different memory, among those that the survey visited.
    """

    def __init__(self, survey: Survey, player: int, views: Sequence[View]) -> None:
        self.complete = True
        self._survey, self._player, self._views = survey, player, views
        self._numbers: dict[Hashable, int] = {}
        self._seen: dict[State, list[Hashable]] = {}

    def decisions(self) -> Iterator[tuple[Place, Node, tuple[int, ...]]]:
        tick, start = budget().tick, self._survey.start
        first = tuple(self._number(view) for view in self._look(start))
        queue, found = [(start, first)], {(start.state, first)}
        for place, memories in queue:
            tick(0)
            node = self._survey.nodes[place.state]
            if isinstance(node, RuleError):
                continue
            if offered(node, self._player):
                yield place, node, memories
            for (move, state), own in zip(successors(node), self._own_moves(node), strict=True):
                if state not in self._survey.nodes or len(found) > _MEMORIES * self._survey.limit:
                    self.complete = False
                    continue
                child = place.child(move, state)
                later = tuple(
                    map(self._after, memories, [own] * len(memories), self._look(place), self._look(child))
                )
                if (state, later) not in found:
                    found.add((state, later))
                    queue.append((child, later))

    def _after(self, memory: int, own: Move | None, before: Hashable, view: Hashable) -> int:
        if own is not None:
            memory = self._number((memory, "did", own))
        return memory if view == before else self._number((memory, "saw", view))

    def _own_moves(self, node: Node) -> Sequence[Move | None]:
        if isinstance(node, Simultaneous):
            return [chosen[self._player] for chosen in product(*node.choices)]
        return offered(node, self._player) or [None] * len(successors(node))

    def _look(self, place: Place) -> list[Hashable]:
        if place.state not in self._seen:
            self._seen[place.state] = [place.ask(view) for view in self._views]
        return self._seen[place.state]

    def _number(self, memory: Hashable) -> int:
        return self._numbers.setdefault(memory, len(self._numbers))


def offered(node: Node, player: int) -> Sequence[Move]:
    """The moves that the player chooses from here, if any."""
    if isinstance(node, Simultaneous):
        return node.choices[player]
    return [move for move, _ in node.moves] if isinstance(node, Turn) and node.player == player else ()


def check_information(survey: Survey, player: int, problems: Problems) -> bool:
    """Find positions that look the same to the player but offer different moves. True if all were tried."""

    def view(state: Hashable) -> Hashable:
        try:
            return survey.rules.view(state, player)
        except NotApplicable:
            # The turns name their information sets instead.
            return state

    recall = Recall(survey, player, [view])
    first: dict[Hashable, tuple[Place, Sequence[Move]]] = {}
    for place, node, (memory,) in recall.decisions():
        named = node.information_set if isinstance(node, Turn) else None
        moves = offered(node, player)
        other, others = first.setdefault(memory if named is None else ("named", named), (place, moves))
        if set(moves) != set(others):
            message = (
                f"{survey.rules.players[player]} cannot tell this position from the one after "
                f"{describe_play(other.played())}, "
                f"but has the moves {listed(moves)} here and {listed(others)} there"
            )
            problems.add(
                "information", message, place, "a player must see whatever decides their legal moves"
            )
            break
    return recall.complete
