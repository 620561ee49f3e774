"""Retrograde analysis of games of turns and chance, with their cycles."""

from collections.abc import Sequence
from fractions import Fraction
from math import inf

from pysolve.graphs.explore import CHANCE, EVERYONE
from pysolve.graphs.retrograde import BottomUp
from pysolve.model.numbers import Exact, simplest
from pysolve.model.rules import Rules
from pysolve.model.solver import TrialOver
from pysolve.reference import refusals
from pysolve.reference.intervals import Intervals
from pysolve.reference.loops import MAX, Component, Solution
from pysolve.reference.strategy_iteration import TooDense, values_by_improvement

# Past chance in a loop, exact values grow without bound, so they are rounded to this many parts of 1.
_GRID = 10**40
# Effort is counted in operations on fractions. For each, the sweeps may look at this many moves.
_MOVES_PER_OPERATION = 100
_FIRST_EFFORT_PER_POSITION = 40


class Retrograde(BottomUp):
    def __init__(self, rules: Rules, limit: float = inf) -> None:
        super().__init__(rules)
        self.limit = limit
        # At a turn, which of its moves is best.
        self.choice = self._column(0)
        self.approximate = self._column(False)
        # A bound for every approximate value: no value moves by more than the values below it do.
        self.error: Exact = 0

    def _admit(self, position: int) -> None:
        if len(self.graph) > self.limit:
            raise TrialOver
        if self.graph.owner[position] == EVERYONE:
            raise refusals.simultaneous_moves(self.graph.places[position])

    def _settle_component(self, members: Sequence[int]) -> None:
        graph = self.graph
        approximate = any(self.approximate[child] for member in members for child in graph.children[member])
        if graph.is_cycle(members):
            self._settle_loop(members)
            approximate = approximate or any(graph.owner[member] == CHANCE for member in members)
        else:
            self._settle_position(members[0])
        if approximate:
            self._round(members)

    def _settle_position(self, position: int) -> None:
        for player, values in enumerate(self.values):
            values[position] = self._backed_up(position, player)
            if self.graph.owner[position] == player:
                results = [values[child] for child in self.graph.children[position]]
                self.choice[position] = results.index(values[position])

    def _settle_loop(self, members: Sequence[int]) -> None:
        found: Solution | None = None
        for player, values in enumerate(self.values):
            loop = Component(self.graph, members, player, values)
            if found and len(self.values) == 2 and all(found.values[e] == -v for e, v in loop.exits.items()):
                found = Solution({member: -found.values[member] for member in members}, found.choices)
            else:
                found = solve_loop(loop)
            self.error += found.error
            for member in members:
                values[member] = simplest(found.values[member])
            for member in loop.turns(MAX):
                self.choice[member] = loop.children[member].index(found.choices[member])

    def _round(self, members: Sequence[int]) -> None:
        self.error += Fraction(1, _GRID)
        for member in members:
            self.approximate[member] = True
            for values in self.values:
                if values[member].denominator > _GRID:
                    values[member] = simplest(Fraction(round(values[member] * _GRID), _GRID))


def solve_loop(loop: Component) -> Solution:
    """Equations are slow where a loop is dense, and sweeps where it is seldom left, so they take turns."""
    if not loop.probabilities:
        return loop.solution(loop.values_without_chance())
    choices = {member: loop.children[member][0] for member, side in loop.side.items() if side}
    effort = _FIRST_EFFORT_PER_POSITION * len(loop.side)
    intervals = None
    while True:
        try:
            return loop.solution(values_by_improvement(loop, choices, effort))
        except TooDense:
            intervals = intervals or Intervals(loop)
        if found := intervals.narrow(effort * _MOVES_PER_OPERATION):
            return found
        effort *= 2
