"""From a solver's values and moves to claims. Nothing here is trusted: the checker has the last word."""

import math
from collections import deque
from collections.abc import Collection, Sequence
from fractions import Fraction

from pysolve.graphs.attractor import Attractor, parents_in
from pysolve.graphs.explore import Walk
from pysolve.model.errors import EngineError, PysolveError, RuleError
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, simplest
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Node, Turn
from pysolve.model.solver import Solver
from pysolve.proof.checker import Claim, Row, chooses
from pysolve.proof.oracle import BATCH, Oracle, nodes_at, possible
from pysolve.proof.verification import Problem, Verification

# Inexact bounds are multiples of 1/_GRID, which is far finer than a solver's error.
_GRID = 10**18
_SIMPLE_DENOMINATOR = 10**4


def prove(start: Place, solver: Solver, only: int | None = None) -> tuple[list[Claim], Verification]:
    """Checked claims that bound every player's value from both sides, or one player's from below."""
    oracle = Oracle(solver)
    proved = Verification(list(start.rules.players))
    claims = []

    def add(seat: int, sign: int) -> None:
        claims.append(_Draft(oracle, start, seat, sign).claim())
        proved.include(start, claims[-1])
        if proved.problems:
            raise _wrong_answer(proved.problems[0], oracle.answer(start).assumes)

    for seat in range(len(proved.players)) if only is None else [only]:
        add(seat, 1)
    if only is None:
        for seat, player in enumerate(proved.players):
            # Between two players with opposite payoffs, one's guarantee already caps the other.
            gap = proved.at_most.get(player, math.inf) - proved.at_least[player]
            if gap > 8 * oracle.answer(start).error:
                add(seat, -1)
    return claims, proved


def _wrong_answer(problem: Problem, assumes: Sequence[str]) -> PysolveError:
    message = f"the solver's answer fails its own proof ({problem.message})"
    if assumes:
        hint = f"the solver relied on the declared {' and '.join(assumes)}; `pysolve check` tests that"
        return RuleError(message, hint=hint, moves=problem.moves)
    hint = "the rules' answers change between calls, or pysolve has a fault; `pysolve check` finds either"
    return EngineError(message, hint=hint, moves=problem.moves)


class _Draft:
    """The positions that one claim covers. Bounds are multiplied by the sign, so that higher is better."""

    def __init__(self, oracle: Oracle, start: Place, seat: int, sign: int) -> None:
        self._oracle, self._seat, self._sign = oracle, seat, sign
        self._walk = Walk(start)
        self._places = self._walk.places
        self._nodes: list[Node] = []
        self._moves: list[dict[Move, int]] = []

    def claim(self) -> Claim:
        widened: set[int] = set()
        while True:
            self._explore()
            bounds, inexact = self._bounds()
            ranks = self._ranks(bounds)
            # A move can keep the value and still go round in circles. There every such move is tried.
            circling = {n for n in range(len(bounds)) if n not in ranks and self._chooses(n)} - widened
            if not circling:
                break
            for number in sorted(circling):
                self._moves[number] |= {c.move: self._walk.add(c) for c in self._best(number) if c.move}
            widened |= circling
        for number in widened:
            options = self._moves[number]
            move = min(options, key=lambda move: ranks.get(options[move], math.inf))
            self._moves[number] = {move: options[move]}
        if inexact:
            self._lower_until_sound(bounds)
        return Claim(self._seat, self._sign, self._rows(bounds, ranks))

    def _chooses(self, number: int) -> bool:
        return chooses(self._seat, self._sign, self._nodes[number])

    def _children(self, number: int) -> dict[Move, Place]:
        return possible(self._places[number], self._nodes[number])

    def _best(self, number: int) -> list[Place]:
        return self._oracle.best_for(list(self._children(number).values()), self._seat, self._sign)

    def _explore(self) -> None:
        for places in self._walk.batches(size=BATCH):
            batch = range(len(self._nodes), len(self._nodes) + len(places))
            self._nodes += nodes_at(places)
            choices = [n for n in batch if self._chooses(n) and len(self._children(n)) > 1]
            if self._sign > 0:
                self._oracle.prepare(self._places[number] for number in choices)
                picks = {n: self._children(n)[self._oracle.answer(self._places[n]).line[0]] for n in choices}
            else:
                # A solver's move serves the mover, who here only wants to harm another player.
                self._oracle.prepare(child for number in choices for child in self._children(number).values())
                picks = {number: self._best(number)[0] for number in choices}
            for number in batch:
                followed = [picks[number]] if number in picks else self._children(number).values()
                moves = {child.move: child.state for child in followed if child.move}
                self._moves.append(dict(zip(moves, self._walk.expand(moves.items()), strict=True)))

    def _bounds(self) -> tuple[list[Exact], bool]:
        """A bound for each position, and whether any rests on an approximate value."""
        start = self._places[0]
        if not self._oracle.answer(start).error and not any(isinstance(n, Chance) for n in self._nodes):
            return [self._bound(start)] * len(self._places), False
        pairs = list(zip(self._places, self._nodes, strict=True))
        inner = [place for place, node in pairs if not isinstance(node, End)]
        self._oracle.prepare(inner)
        bounds = [
            self._sign * node.payoffs[self._seat] if isinstance(node, End) else self._bound(place)
            for place, node in pairs
        ]
        return bounds, any(self._oracle.answer(place).error for place in inner)

    def _bound(self, place: Place) -> Exact:
        value = self._sign * self._oracle.value(place, self._seat)
        error = self._oracle.answer(place).error
        if not error:
            return value
        # A simple fraction this near is almost surely the value. If it is not, it is lowered later.
        simple = Fraction(value).limit_denominator(_SIMPLE_DENOMINATOR)
        return simplest(simple) if abs(simple - value) <= error else _rounded_down(value - error)

    def _followed(self) -> dict[int, Collection[int]]:
        return {number: moves.values() for number, moves in enumerate(self._moves)}

    def _ranks(self, bounds: Sequence[Exact]) -> dict[int, int]:
        opposed = {n for n, node in enumerate(self._nodes) if isinstance(node, Turn) and not self._chooses(n)}
        goals = [number for number, moves in enumerate(self._moves) if not moves or bounds[number] <= 0]
        return Attractor(self._followed(), opposed.__contains__).towards(goals)

    def _lower_until_sound(self, bounds: list[Exact]) -> None:
        """Approximate values miss the checker's inequalities by a hair. Lower each bound that does."""
        before = parents_in(self._followed())
        pending = deque(number for number in reversed(range(len(bounds))) if self._moves[number])
        queued = set(pending)
        limits = budget()
        while pending:
            limits.tick(0)
            number = pending.popleft()
            queued.remove(number)
            node, moves = self._nodes[number], self._moves[number]
            if isinstance(node, Chance):
                earned = sum(odds * bounds[moves[move]] for move, odds, _ in node.outcomes if odds)
            else:
                earned = min(bounds[following] for following in moves.values())
            if earned < bounds[number]:
                bounds[number] = _rounded_down(earned)
                pending += [earlier for earlier in dict.fromkeys(before[number]) if earlier not in queued]
                queued.update(before[number])

    def _rows(self, bounds: Sequence[Exact], ranks: dict[int, int]) -> list[Row]:
        """Only the positions that the chosen moves reach, numbered afresh."""
        kept, numbers = [0], {0: 0}
        rows = []
        for old in kept:
            for following in self._moves[old].values():
                if numbers.setdefault(following, len(kept)) == len(kept):
                    kept.append(following)
            moves = {move: numbers[following] for move, following in self._moves[old].items()}
            rows.append(Row(self._sign * bounds[old], ranks.get(old, 0), moves))
        return rows


def _rounded_down(number: Exact) -> Exact:
    return simplest(Fraction(math.floor(number * _GRID), _GRID))
