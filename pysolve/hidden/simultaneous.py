"""Simultaneous moves where all else is visible: one matrix game for each position, from the ends up."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product

from pysolve.graphs.explore import END, EVERYONE, line_from
from pysolve.graphs.retrograde import BottomUp
from pysolve.hidden.loops import StochasticGame, Table
from pysolve.hidden.matrix_games import Mix, Solved, only, saddle_point, safest_row, solve_matrix
from pysolve.hidden.tableau import Matrix
from pysolve.hidden.wording import PURE_NOTE, Probabilities, long_values, mix_as_data, mix_in_words
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, simplest
from pysolve.model.place import Place
from pysolve.model.rules import Rules, Simultaneous, Turn
from pysolve.model.solver import Answer, Solver

# The digits of a value can multiply at every round. Past this many bits, entries are rounded to the grid.
MAX_BITS = 8192
_GRID = 2**100


class SimultaneousSolver(BottomUp, Solver):
    """Each player's guarantee against all the others together. With `pure`, they foresee the move."""

    def __init__(self, rules: Rules, pure: bool) -> None:
        super().__init__(rules)
        self._pure = pure
        self._errors: list[Exact] = self._column(0)
        # Whether two players may come to choose at once.
        self._contested = self._column(False)
        # In a cycle, the values alone do not show which moves make progress.
        self._in_loops: list[list[Mix]] = [self._column(()) for _ in rules.players]
        self._solve_matrix = lru_cache(maxsize=4096)(solve_matrix)

    def solve(self, place: Place) -> Answer:
        answer = self._answer(place, whole_line=True)
        players, exact = self.graph.rules.players, answer.status == "exact"
        values = [values[self.graph.number[place.state]] for values in self.values]
        notes = long_values(players, values) if exact else []
        if isinstance(place.node(), Simultaneous):
            mixes = {player: self.probabilities(place, seat) for seat, player in enumerate(players)}
            notes += [f"{player} plays {mix_in_words(mix)}" for player, mix in mixes.items()]
            answer.details["strategy"] = {
                player: [{"at": "this position", "moves": mix_as_data(mix, exact), "reached": True}]
                for player, mix in mixes.items()
            }
        if self._pure and answer.unseen_moves:
            notes.append(PURE_NOTE)
        answer.notes = notes
        return answer

    def solve_each(self, places: Sequence[Place]) -> list[Answer]:
        return [self._answer(place, whole_line=False) for place in places]

    def probabilities(self, place: Place, player: int) -> Probabilities:
        position, node = self.settle(place), place.node()
        moves = node.choices[player] if isinstance(node, Simultaneous) else _names(place)
        if self._in_loops[player][position]:
            mix = self._in_loops[player][position]
        elif isinstance(node, Simultaneous):
            mix = self._stage(position, player).rows
        else:
            results = [self.values[player][child] for child in self.graph.children[position]]
            mix = only(results.index(max(results)), len(results))
        return {move: simplest(share) for move, share in zip(moves, mix, strict=True)}

    def _answer(self, place: Place, whole_line: bool) -> Answer:
        before = len(self.graph)
        position = self.settle(place)
        error = self._errors[position]
        return Answer(
            values=[values[position] for values in self.values],
            line=line_from(place, self._likeliest, whole_line),
            nodes=max(1, len(self.graph) - before),
            algorithm="matrix games",
            status="approximate" if error else "exact",
            error=error,
            unseen_moves=self._contested[position],
        )

    def _likeliest(self, place: Place, turn: Turn) -> Move:
        mix = self.probabilities(place, turn.player)
        return max(mix, key=mix.__getitem__)

    def _settle_component(self, members: Sequence[int]) -> None:
        graph = self.graph
        exits = {child for member in members for child in graph.children[member]}.difference(members)
        settle = self._settle_loop if graph.is_cycle(members) else self._settle_position
        # A value moves no more than the values that it is made from.
        error = max((self._errors[child] for child in exits), default=0)
        error += max(settle(members, exits, player) for player in range(len(self.values)))
        contested = any(self._contested[child] for child in exits) or any(map(self._is_contested, members))
        for member in members:
            self._errors[member], self._contested[member] = error, contested

    def _settle_position(self, members: Sequence[int], _: set[int], player: int) -> Exact:
        """Store the player's value, and give the error that this step adds."""
        values, (position,) = self.values[player], members
        if self.graph.owner[position] != EVERYONE:
            values[position] = self._backed_up(position, player)
            return 0
        solved = self._stage(position, player)
        values[position] = solved.value
        return solved.error

    def _settle_loop(self, members: Sequence[int], exits: set[int], player: int) -> Exact:
        graph, values = self.graph, self.values[player]
        tables = {
            member: self._table(member, player) for member in members if graph.owner[member] == EVERYONE
        }
        loop = StochasticGame(graph, members, player, tables, {child: values[child] for child in exits})
        low, high = loop.bounds(self._pure)
        for member in members:
            self._in_loops[player][member] = low.mixes.get(member, ())
            value = low.values[member]
            if value != high.values[member] or value.denominator.bit_length() > MAX_BITS:
                value = Fraction(math.floor(value * _GRID), _GRID)
            values[member] = simplest(value)
        return max(high.values[member] - values[member] for member in members)

    def _stage(self, position: int, player: int) -> Solved:
        graph, values = self.graph, self.values[player]
        matrix = tuple(tuple(values[child] for child in row) for row in self._table(position, player))
        if self._pure:
            value, row = safest_row(matrix)
            return Solved(value, only(row, len(matrix)), ())
        if solved := saddle_point(matrix):
            return solved
        if _is_short(matrix) or all(graph.owner[child] == END for child in graph.children[position]):
            return self._solve_matrix(matrix)
        scaled = self._solve_matrix(tuple(tuple(round(entry * _GRID) for entry in row) for row in matrix))
        return scaled._replace(value=Fraction(scaled.value, _GRID), error=Fraction(scaled.error + 1, _GRID))

    def _table(self, position: int, player: int) -> Table:
        """The results here: a row for each of the player's moves, a column for each reply of the rest."""
        children = self.graph.children[position]
        return [[children[cell] for cell in row] for row in _layout(self._shape(position), player)]

    def _is_contested(self, position: int) -> bool:
        return sum(count > 1 for count in self._shape(position)) > 1

    def _shape(self, position: int) -> tuple[int, ...]:
        """How many moves each player has, if they move at once."""
        return tuple(map(int, self.graph.weights[position])) if self.graph.owner[position] == EVERYONE else ()


def _names(place: Place) -> list[Move]:
    return [child.move for child in place.children() if child.move is not None]


@lru_cache(maxsize=256)
def _layout(shape: tuple[int, ...], player: int) -> Table:
    rows: list[list[int]] = [[] for _ in range(shape[player])]
    for cell, chosen in enumerate(product(*map(range, shape))):
        rows[chosen[player]].append(cell)
    return rows


def _is_short(matrix: Matrix) -> bool:
    """Whether the fractions of an exact solution are sure to be of a manageable length."""
    unit = 1
    for denominator in {entry.denominator for row in matrix for entry in row}:
        unit = math.lcm(unit, denominator)
        if unit.bit_length() * min(len(matrix), len(matrix[0])) > MAX_BITS:
            return False
    return True
