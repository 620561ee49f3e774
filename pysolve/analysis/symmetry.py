"""Testing a declared symmetry, which solvers take on trust."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from pysolve.analysis.problems import Finding, Problems, describe
from pysolve.analysis.shapes import compare_shapes, first_unlike
from pysolve.analysis.survey import Survey
from pysolve.model.errors import Location, RuleError, describe_play
from pysolve.model.limits import budget
from pysolve.model.numbers import Exact
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Node, State, Turn, successors

# Each declared symmetry, with what it makes of a state, and the seats that it moves.
Mirrors = Sequence[tuple[Location, Callable[[State], State], Mapping[int, int]]]
# How many suspects are looked into one by one. They share the limit on positions.
_SUSPECTS = 20
_HINT = "solvers trust a symmetry, so correct or remove it"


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
        self._unsettled: list[tuple[Place, Place]] = []

    def inspect(self, place: Place, node: Node) -> None:
        if "symmetry" in self._problems:
            return
        other = self._first.setdefault(self.key(place.state), place)
        others = self._survey.nodes[other.state]
        if other is place or isinstance(others, RuleError):
            return
        if _outline(node, self.key) == _outline(others, self.key):
            return
        self._suspects += 1
        if self._suspects <= _SUSPECTS or _plainly_differ(node, others):
            likeness = compare_shapes(place, other, self._survey.limit // _SUSPECTS + 1, count_moves=False)
            if likeness.apart:
                self._refute(place, other, likeness.apart)
            if likeness.apart or likeness.depth == float("inf"):
                return
        self._unsettled.append((place, other))

    def settle(self) -> None:
        """Decide the remaining suspects if the whole game is at hand, and otherwise warn of them."""
        if not self._unsettled or "symmetry" in self._problems:
            return
        if self._survey.complete and not self._problems:
            if unlike := first_unlike(self._survey.start, self._unsettled):
                self._refute(*unlike)
            return
        place, other = self._unsettled[0]
        doubt = "their moves do not lead to symmetric positions, so the claim is not confirmed"
        self._warnings.add("symmetry", f"{_claim(other)}, but {doubt}", place)

    def key(self, state: State) -> Hashable:
        if state not in self._keys:
            self._keys[state] = self._survey.rules.canonical(state)
        return self._keys[state]

    def _refute(self, place: Place, other: Place, apart: tuple[Place, Place]) -> None:
        ours, theirs = (f"{_described(each)} after {describe_play(each.played())}" for each in apart)
        message = f"false symmetry: {_claim(other)}, but {ours}, while {theirs}"
        self._problems.add("symmetry", message, place, _HINT)


def check_mirrors(places: Iterable[Place], mirrors: Mirrors, limit: int, problems: Problems) -> None:
    """Hold positions to their own images, which a sample may never meet in play."""
    tick, suspects = budget().tick, 0
    for place in places:
        node = place.node()
        for where, mirror, seats in mirrors:
            tick(0)
            image = Place(place.rules, mirror(place.state))
            # Play may never reach an image, and then the rules need not work in it.
            with suppress(RuleError):
                imaged = _reseated(seats, 1, image.node())
                if _outline(node, mirror) == _outline(imaged, lambda state: state):
                    continue
                suspects += 1
                if suspects > _SUSPECTS and not _plainly_differ(node, imaged):
                    continue
                most, adapt = limit // _SUSPECTS + 1, partial(_reseated, seats)
                if apart := compare_shapes(place, image, most, adapt, count_moves=False).apart:
                    ours = _described(apart[0]) + _later(apart[0], place)
                    there = "in the image, with the players exchanged," if seats else "in the image"
                    theirs = f"{there} {_described(apart[1])}{_later(apart[1], image)}"
                    message = f"false symmetry: this position's image is another game: {ours}, while {theirs}"
                    problems.add_fault(Finding(message, where, _HINT).of_kind("symmetry"), place)
                    return


def _reseated(seats: Mapping[int, int], side: int, node: Node) -> Node:
    """A node of the image, which is side 1, with each player back in the seat that they came from."""
    if side and seats and isinstance(node, End):
        return End(tuple(node.payoffs[seats[seat]] for seat in range(len(node.payoffs))))
    if side and seats and isinstance(node, Turn):
        return Turn(next(seat for seat, image in seats.items() if image == node.player), node.moves)
    return node


def _outline(node: Node, key: Callable[[State], Hashable]) -> object:
    if isinstance(node, End):
        return tuple(node.payoffs)
    if isinstance(node, Chance):
        odds: dict[Hashable, Exact] = defaultdict(int)
        for _, probability, state in node.outcomes:
            odds[key(state)] += probability
        return odds
    return [node.player if isinstance(node, Turn) else None, {key(state) for _, state in successors(node)}]


def _plainly_differ(node: Node, other: Node) -> bool:
    """Of two nodes with different outlines, whether that shows without a search."""
    if isinstance(node, Turn) and isinstance(other, Turn):
        return node.player != other.player
    return type(node) is not type(other) or isinstance(node, End)


def _claim(other: Place) -> str:
    return f"this position is declared symmetric to the one after {describe_play(other.played())}"


def _described(place: Place) -> str:
    return describe(place.node(), place.rules.players, moves=True)


def _later(place: Place, since: Place) -> str:
    moves = place.played()[len(since.played()) :]
    return f" after {describe_play(moves)}" if moves else ""
