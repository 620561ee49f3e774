"""Sprague-Grundy values in Python: the twin of prolog/games/sums.pl and prolog/bridge/sums.pl."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from pysolve.model.errors import NotApplicable
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.place import Place
from pysolve.model.rules import End, Node, Rules, State, Turn, successors

NOT_IMPARTIAL = "a nim-value needs two players who alternate and lose when stuck"
# How much of the line of best play is wanted.
Length = Literal["whole", "first", "none"]


class NimAnswer(NamedTuple):
    nim: int
    # The most parts that play from the position can make.
    peak: int
    line: Sequence[Move]
    nodes: int


class NimValues(ABC):
    """Raises NotApplicable on finding that the game is no sum."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._known: dict[State, tuple[int, int]] = {}
        self._nodes = 0

    @abstractmethod
    def _split(self, state: State) -> Sequence[State]: ...

    @abstractmethod
    def _line(self, state: State, whole: bool) -> list[Move]: ...

    def answers(self, places: Sequence[Place], length: Length) -> list[NimAnswer]:
        answers = []
        for place in places:
            before = self._nodes
            nim, peak = self._sum(self._split(place.state))
            line = [] if length == "none" else self._line(place.state, whole=length == "whole")
            answers.append(NimAnswer(nim, peak, line, 1 + self._nodes - before))
        return answers

    def _sum(self, parts: Sequence[State]) -> tuple[int, int]:
        nim = peak = 0
        for part in parts:
            own_nim, own_peak = self._known.get(part) or self._settle(part)
            nim ^= own_nim
            peak += own_peak
        return nim, peak

    def _settle(self, start: State) -> tuple[int, int]:
        """Depth first without recursion, as a part may last 100,000 moves."""
        path = {start: self._open(start)}
        while path:
            part, (results, needed) = top = path.popitem()
            for other in needed:
                if other == part or other in path:
                    raise NotApplicable("a part can lead back to itself, so it has no nim-value")
                path.update([top, (other, self._open(other))])
                break
            else:
                sums = [self._sum(parts) for parts in results]
                reached = {nim for nim, _ in sums}
                least_missing = next(nim for nim in range(len(reached) + 1) if nim not in reached)
                self._known[part] = least_missing, max([1, *(peak for _, peak in sums)])
        return self._known[start]

    def _open(self, part: State) -> tuple[list[Sequence[State]], Iterator[State]]:
        """The parts that each move makes, and those among them that are unsolved when their turn comes."""
        node = self._rules.node(part)
        if seat_to_move(node) != 0:
            raise NotApplicable("a part must have the first player to move")
        results = [self._split(state) for _, state in successors(node)]
        self._nodes += len(results)
        budget().tick(len(results))
        unsolved = {other: repr(other) for parts in results for other in parts if other not in self._known}
        # Smallest first, or a heap of n chips would keep n lists of results on the path.
        ordered = sorted(unsolved, key=lambda other: (len(unsolved[other]), unsolved[other]))
        return results, (other for other in ordered if other not in self._known)


class DeclaredParts(NimValues):
    """A move may have another name in its part, so lines are played in the whole game."""

    # One whole play shows misère rules, or a turn out of order, that the parts alone can hide.
    _played_out = False

    def _split(self, state: State) -> Sequence[State]:
        return self._rules.parts(state)

    def _line(self, state: State, whole: bool) -> list[Move]:
        line: list[Move] = []
        seen = set()
        node = self._rules.node(state)
        seat, winning = seat_to_move(node), self._is_won(state)
        while isinstance(node, Turn):
            budget().tick(0)
            seen.add(state)
            moves = node.moves if winning else node.moves[:1]
            move, state = next((m for m in moves if self._is_won(m[1]) != winning), (None, state))
            if move is None or state in seen:
                raise _false_parts()
            line.append(move)
            if self._played_out and not whole:
                return line
            node, seat, winning = self._rules.node(state), 1 - seat, not winning
            if seat_to_move(node) != seat:
                raise NotApplicable(NOT_IMPARTIAL)
        if winning:
            raise _false_parts()
        self._played_out |= bool(line)
        return line

    def _is_won(self, state: State) -> bool:
        return self._sum(self._split(state))[0] != 0


class BagParts(NimValues):
    """Each element of a .game file's bag is a part, and a move has the same name in its part."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._changes_of: dict[State, dict[int, tuple[Move, Sequence[State]]]] = {}

    def _split(self, state: State) -> Sequence[State]:
        return [(0, (element,)) for element in state[1]]

    def _line(self, state: State, whole: bool) -> list[Move]:
        parts = list(self._split(state))
        nim, _ = self._sum(parts)
        line: list[Move] = []
        while (whole or not line) and (step := self._step(parts, nim)):
            budget().tick(0)
            part, change = step
            move, made = self._changes(part)[change]
            line.append(move)
            if whole:
                parts.remove(part)
                parts = sorted([*parts, *filter(self._changes, made)])
                nim ^= change
        return line

    def _step(self, parts: Sequence[State], nim: int) -> tuple[State, int] | None:
        """The first winning move, or where there is none, the first move."""
        return next(((p, change) for p in parts for change in self._changes(p) if nim in (0, change)), None)

    def _changes(self, part: State) -> dict[int, tuple[Move, Sequence[State]]]:
        """For each way in which a move can change the nim-value, the first such move and its parts."""
        if part not in self._changes_of:
            changes: dict[int, tuple[Move, Sequence[State]]] = {}
            for move, state in successors(self._rules.node(part)):
                made = self._split(state)
                changes.setdefault(self._sum([part, *made])[0], (move, made))
            self._changes_of[part] = changes
        return self._changes_of[part]


def seat_to_move(node: Node) -> int:
    """At an end, that is the player who is stuck and has lost."""
    if isinstance(node, Turn):
        return node.player
    if isinstance(node, End) and sorted(node.payoffs) == [-1, 1]:
        loser = node.payoffs.index(-1)
        if node.player in (None, loser):
            return loser
    raise NotApplicable(NOT_IMPARTIAL)


def _false_parts() -> NotApplicable:
    return NotApplicable("the moves of a position do not fit the nim-values of its parts")
