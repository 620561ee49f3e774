"""The top of a proof as a tree: one move where the side being defended chooses, and all moves elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from pysolve.model.errors import InputError, NotApplicable
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, Value, show_decimal
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Node, State, Turn, mover
from pysolve.model.solver import Solver
from pysolve.proof.checker import chooses
from pysolve.proof.oracle import Oracle, nodes_at, possible
from pysolve.proof.quickest import QuickestWins

MAX_DEPTH = 100
MAX_STEPS = 20_000
# Without a depth, the tree grows while it stays this small.
_READABLE_STEPS = 60

# `one`: a chosen move follows. `every`: all of a player's moves follow. `chance`: all outcomes follow.
Kind = Literal["one", "every", "chance", "end"]


@dataclass
class Step:
    """A position and the move that led to it. `value` is for the player whom the argument is about."""

    move: Move | None
    kind: Kind
    to_move: str | None
    value: Value
    position: str
    board: Sequence[Sequence[str]] | None
    probability: Exact | None = None
    payoffs: dict[str, Exact] | None = None
    # The position is argued for at an earlier step.
    repeated: bool = False
    steps: list["Step"] = field(default_factory=list)
    # How many more steps there are than fit on a screen.
    omitted: int = 0


@dataclass
class Line:
    """Best play, up to an end, to chance, or to a repeated position."""

    moves: list[Move]
    ends: bool
    # Whether it is a forced win that no defence outlasts.
    is_longest: bool
    # Whether it is also proved that no win is quicker.
    is_quickest: bool = False


@dataclass
class Argument:
    players: Sequence[str]
    player: str
    # Whether two players can only win, lose or draw.
    decisive: bool
    root: Step
    best_move: Move | None
    # The move that was asked about, which is then the root's only step.
    why_not: Move | None
    keeps_value: bool | None
    # From the position after that move, if one was asked about.
    line: Line
    depth: int
    # Whether a greater depth would show more.
    cut_short: bool
    assumes: Sequence[str]


def argue(start: Place, solver: Solver, depth: int | None, why_not: Place | None) -> Argument:
    if depth is not None and (type(depth) is not int or not 1 <= depth <= MAX_DEPTH):
        raise InputError(f"depth must be a whole number from 1 to {MAX_DEPTH}, not {depth!r}")
    if why_not is not None and not isinstance(start.node(), Turn):
        raise NotApplicable("no player chooses here, so there is no move to question", moves=start.played())
    arguer = _Arguer(start, Oracle(solver), why_not)
    if depth is not None:
        try:
            return arguer.argument(depth, MAX_STEPS)
        except _TooLong:
            message = f"at depth {depth} this explanation is past the limit of {MAX_STEPS:,} steps"
            raise NotApplicable(message, hint="lower --depth, or write a whole proof with `prove`") from None
    argument = arguer.argument(1, None)
    try:
        while argument.cut_short and not argument.root.omitted and argument.depth < MAX_DEPTH:
            argument = arguer.argument(argument.depth + 1, _READABLE_STEPS)
    except _TooLong:
        pass
    return argument


class _TooLong(Exception):
    pass


class _Arguer:
    def __init__(self, start: Place, oracle: Oracle, why_not: Place | None) -> None:
        self._start, self._oracle, self._why_not = start, oracle, why_not
        self._node = nodes_at([start])[0]
        self._seat = mover(self._node) or 0
        values, traits = tuple(oracle.answer(start).values), start.rules.traits
        self._decisive = traits.wins_are_infinite and values in ((1, -1), (0, 0), (-1, 1))
        self._best = self._choice(start, self._node, 1) if isinstance(self._node, Turn) else None
        self._line = self._best_play(why_not or start)
        self._seen: set[tuple[State, int]] = set()
        self._room: int | None = None
        self._cut_short = False

    def argument(self, depth: int, room: int | None) -> Argument:
        """Raise _TooLong past `room` steps. With no room given, leave out the moves that do not fit."""
        self._seen, self._room, self._cut_short = set(), room, False
        start, asked = self._start, self._why_not
        return Argument(
            players=start.rules.players,
            player=start.rules.players[self._seat],
            decisive=self._decisive,
            root=self._root(depth),
            best_move=self._best.move if self._best else None,
            why_not=asked.move if asked else None,
            keeps_value=self._same_value(start, asked) if asked else None,
            line=self._line,
            depth=depth,
            cut_short=self._cut_short,
            assumes=self._oracle.answer(start).assumes,
        )

    def _root(self, depth: int) -> Step:
        """The best move shows that the value can be had, and the answers to the others that no more can."""
        start, node, best = self._start, self._node, self._best
        value = self._oracle.value(start, self._seat)
        if best is None or (self._why_not is None and self._decisive and value != 0):
            return self._step(start, node, 1, depth)
        root = self._described(start, node, "every")
        children = self._fitting(
            root, [self._why_not] if self._why_not else list(possible(start, node).values())
        )
        if self._why_not is None and all(child.move != best.move for child in children):
            children[-1] = best
        self._oracle.prepare(children)
        for child, child_node in zip(children, nodes_at(children), strict=True):
            defended = self._same_value(start, child) if self._why_not else child.move == best.move
            root.steps.append(self._step(child, child_node, 1 if defended else -1, depth - 1))
        return root

    def _step(self, place: Place, node: Node, sign: int, depth: int, may_answer: bool = True) -> Step:
        if isinstance(node, End):
            return self._described(place, node, "end")
        if self._decisive and (value := self._oracle.value(place, self._seat)):
            sign = 1 if value > 0 else -1
        one = chooses(self._seat, sign, node)
        step = self._described(
            place, node, "one" if one else "chance" if isinstance(node, Chance) else "every"
        )
        # A move is not shown without its answer, even past the depth.
        answers = one and may_answer
        if (place.state, sign) in self._seen and not answers:
            step.repeated = True
        elif depth <= 0 and not answers:
            self._cut_short = True
        else:
            self._seen.add((place.state, sign))
            self._extend(step, place, node, sign, depth - 1)
        return step

    def _extend(self, step: Step, place: Place, node: Node, sign: int, depth: int) -> None:
        one = step.kind == "one"
        children = [self._choice(place, node, sign)] if one else list(possible(place, node).values())
        children = self._fitting(step, children)
        if self._room is not None:
            self._room -= len(children)
            if self._room < 0:
                raise _TooLong
        self._oracle.prepare(children)
        odds = {move: p for move, p, _ in node.outcomes} if isinstance(node, Chance) else {}
        for child, child_node in zip(children, nodes_at(children), strict=True):
            step.steps.append(self._step(child, child_node, sign, depth, may_answer=not one))
            step.steps[-1].probability = odds.get(child.move) if child.move else None

    def _fitting(self, step: Step, children: list[Place]) -> list[Place]:
        shown = children[:_READABLE_STEPS] if self._room is None else children
        step.omitted = len(children) - len(shown)
        return shown

    def _described(self, place: Place, node: Node, kind: Kind) -> Step:
        rules, seat = place.rules, mover(node)
        value = self._oracle.value(place, self._seat)
        return Step(
            move=None if place is self._start else place.move,
            kind=kind,
            to_move=None if seat is None else rules.players[seat],
            value=float(show_decimal(value)) if self._oracle.answer(place).error else value,
            position=rules.show(place.state),
            board=rules.board(place.state),
            payoffs=dict(zip(rules.players, node.payoffs, strict=True)) if isinstance(node, End) else None,
        )

    def _choice(self, place: Place, node: Node, sign: int) -> Place:
        children = possible(place, node)
        line = self._near_win(place) or self._oracle.answer(place).line
        # The solver's move serves the mover, which need not be what harms another player most.
        if sign > 0 or self._same_value(place, children[line[0]]):
            return children[line[0]]
        return self._oracle.best_for(list(children.values()), self._seat, sign)[0]

    @cached_property
    def _quickest(self) -> QuickestWins:
        return QuickestWins(self._why_not or self._start)

    def _near_win(self, place: Place) -> list[Move] | None:
        """It is looked for only where somebody wins and the solver has not said how soon."""
        answer = self._oracle.answer(place)
        unpaced = self._decisive and any(answer.values) and answer.distance is None
        return self._quickest.line(place) if unpaced else None

    def _same_value(self, one: Place, other: Place) -> bool:
        slack = self._oracle.answer(one).error + self._oracle.answer(other).error
        return -slack <= self._oracle.value(one, self._seat) - self._oracle.value(other, self._seat) <= slack

    def _best_play(self, place: Place) -> Line:
        """The player does their best, and the others their worst to the player."""
        if self._oracle.answer(place).distance:
            return Line(list(self._oracle.solver.solve(place).line), True, is_longest=True, is_quickest=True)
        if (quickest := self._near_win(place)) is not None:
            return Line(quickest, ends=True, is_longest=True)
        if self._decisive and self._oracle.value(place, self._seat):
            return Line(list(self._oracle.solver.solve(place).line), ends=True, is_longest=False)
        moves, passed = [], set()
        while isinstance(node := nodes_at([place])[0], Turn) and place.state not in passed:
            passed.add(place.state)
            place = self._choice(place, node, 1 if node.player == self._seat else -1)
            moves += [place.move] if place.move else []
        return Line(moves, ends=isinstance(node, End), is_longest=False)
