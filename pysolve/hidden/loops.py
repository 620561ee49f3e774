"""A set of positions that lead back to each other, in a game with simultaneous moves.

Once one side's mixes are fixed, what remains is a game of turns and chance, which the reference solver
solves. Our mixes give a lower bound and theirs an upper one, so a poor guess can never give a wrong value.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from pysolve.formats.explicit import ExplicitRules
from pysolve.graphs.explore import CHANCE, END, Graph
from pysolve.hidden.matrix_games import Mix, Solved, only, solve_matrix
from pysolve.model.errors import NotApplicable
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.numbers import MAX_ERROR, Exact, show_decimal, simplest
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Node, Turn
from pysolve.reference.loops import Component
from pysolve.reference.strategy_iteration import values_by_improvement

MAX_ROUNDS = 4096
_GRID = 2**80
_SETTLED = Fraction(1, 2**48)
# A slight impatience makes a guess prefer ending the game to waiting for the same value.
_DISCOUNT = 1 - Fraction(1, 2**56)
_DENOMINATORS = (10**4, 10**15)
_US, _THEM = 0, 1

Table = Sequence[Sequence[int]]


class Bound(NamedTuple):
    """A bound on each position's value, and how we play there."""

    values: dict[int, Exact]
    mixes: dict[int, Mix]


class StochasticGame:
    """One player against the rest. `tables` has the results of each simultaneous position, by our move."""

    def __init__(
        self,
        graph: Graph,
        members: Sequence[int],
        player: int,
        tables: Mapping[int, Table],
        exits: Mapping[int, Exact],
    ) -> None:
        self._graph = graph
        self._members = members
        self._player = player
        self._tables = tables
        self._exits = exits

    def bounds(self, pure: bool) -> tuple[Bound, Bound]:
        """A lower and an upper bound, which are equal or very close."""
        if pure or not self._tables:
            value = self._with_turns(_US, None)
            return value, value
        values: dict[int, Exact] = dict.fromkeys(self._members, 0)
        # A float holds too few digits to show a large value to within MAX_ERROR.
        largest = max((abs(Fraction(value)) for value in self._exits.values()), default=Fraction(0))
        tolerance = max(MAX_ERROR / 4, largest * _SETTLED)
        for rounds in range(1, MAX_ROUNDS + 1):
            guesses, change = self._improve(values)
            if change > _SETTLED and rounds not in (16, 128, 1024, MAX_ROUNDS):
                continue
            low, high = self._test(guesses)
            gap = max(high.values[member] - low.values[member] for member in self._members)
            last = change <= _SETTLED or rounds == MAX_ROUNDS
            if gap == 0 or (last and gap <= tolerance):
                return low, high
            if last:
                break
        raise self._refusal(low, high)

    def _improve(self, values: dict[int, Exact]) -> tuple[dict[int, Solved], Exact]:
        """One round of value iteration. Gives the mixes that it used, and the largest change."""

        def worth(position: int) -> Exact:
            return values[position] * _DISCOUNT if position in values else self._exits[position]

        graph, tick = self._graph, budget().tick
        guesses: dict[int, Solved] = {}
        change: Exact = 0
        for member in reversed(self._members):
            tick(0)
            results = map(worth, graph.children[member])
            if member in self._tables:
                guesses[member] = solve_matrix([list(map(worth, row)) for row in self._tables[member]])
                value = guesses[member].value
            elif graph.owner[member] == CHANCE:
                value = sum(p * result for p, result in zip(graph.weights[member], results, strict=True))
            else:
                value = max(results) if graph.owner[member] == self._player else min(results)
            change = max(change, value - values[member], values[member] - value)
            values[member] = Fraction(round(value * _GRID), _GRID)
        return guesses, change

    def _test(self, guesses: Mapping[int, Solved]) -> tuple[Bound, Bound]:
        """The best bounds that these mixes prove, in simple fractions or as they are."""
        lows, highs = [], []
        for denominator in _DENOMINATORS:
            rows = {member: _rounded(guess.rows, denominator) for member, guess in guesses.items()}
            columns = {member: _rounded(guess.columns, denominator) for member, guess in guesses.items()}
            lows.append(self._with_turns(_US, rows))
            highs.append(self._with_turns(_THEM, columns))
            if lows[-1].values == highs[-1].values:
                break
        return max(lows, key=_total), min(highs, key=_total)

    def _with_turns(self, open_side: int, mixes: Mapping[int, Mix] | None) -> Bound:
        """Solve the game in which one side shows its mixes, or with None its moves, beforehand."""
        rules = self._as_turns(open_side, mixes)
        graph = Graph(rules)
        for state in range(len(self._members)):
            deque(graph.explore(Place(rules, state)), maxlen=0)
        inner = [position for position, owner in enumerate(graph.owner) if owner != END]
        turns = Component(graph, inner, _US, [weights[0] if weights else 0 for weights in graph.weights])
        if turns.probabilities:
            values = values_by_improvement(turns, {m: turns.children[m][0] for m in inner if turns.side[m]})
        else:
            values = turns.values_without_chance()
        best = turns.best_children(values)
        bound = Bound({}, dict(mixes or {}))
        for state, member in enumerate(self._members):
            position = graph.number[state]
            bound.values[member] = values[position]
            if member not in bound.mixes and graph.owner[position] == _US:
                children = graph.children[position]
                bound.mixes[member] = only(children.index(best[position]), len(children))
        return bound

    def _as_turns(self, open_side: int, mixes: Mapping[int, Mix] | None) -> ExplicitRules:
        graph = self._graph
        state = {position: number for number, position in enumerate([*self._members, *self._exits])}
        nodes: list[Node] = [End((0, 0))] * len(self._members)
        nodes += [End((value, -value)) for value in self._exits.values()]

        def turn(side: int, results: Sequence[int]) -> Node:
            return Turn(side, [(Move(index), result) for index, result in enumerate(results)])

        def chance(shares: Mix, results: Sequence[int]) -> Node:
            return Chance([(Move(index), shares[index], result) for index, result in enumerate(results)])

        def added(steps: list[Node]) -> range:
            nodes.extend(steps)
            return range(len(nodes) - len(steps), len(nodes))

        for member in self._members:
            results = [state[child] for child in graph.children[member]]
            table = [[state[child] for child in row] for row in self._tables.get(member, ())]
            if graph.owner[member] == CHANCE:
                node = chance(graph.weights[member], results)
            elif not table:
                node = turn(_US if graph.owner[member] == self._player else _THEM, results)
            elif mixes is None:
                node = turn(_US, added([turn(_THEM, row) for row in table]))
            else:
                replies = zip(*table, strict=True) if open_side == _US else table
                node = turn(1 - open_side, added([chance(mixes[member], reply) for reply in replies]))
            nodes[state[member]] = node
        return ExplicitRules(("us", "them"), nodes)

    def _refusal(self, low: Bound, high: Bound) -> NotApplicable:
        member = max(self._members, key=lambda member: high.values[member] - low.values[member])
        place = self._graph.places[member]
        return NotApplicable(
            "this game has simultaneous moves inside a cycle, and no strategy was found that settles it:"
            f" the value for {place.rules.players[self._player]} here lies between"
            f" {show_decimal(low.values[member])} and {show_decimal(high.values[member])}",
            hint="limit the number of rounds in the rules, or ask what pure strategies get with --pure",
            moves=place.played(),
        )


def _rounded(mix: Mix, denominator: int) -> Mix:
    shares = [Fraction(share).limit_denominator(denominator) for share in mix]
    total = sum(shares)
    return [simplest(share / total) for share in shares] if total else mix


def _total(bound: Bound) -> Exact:
    return sum(bound.values.values())
