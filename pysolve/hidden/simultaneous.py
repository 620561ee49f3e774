"""Simultaneous moves where all else is visible: one matrix game for each position, from the ends up."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product

from pysolve.graphs.explore import CHANCE, END, EVERYONE, Graph
from pysolve.hidden.loops import Loop, Table
from pysolve.hidden.matrix_games import Mix, Solved, only, saddle_point, safest_row, solve_matrix
from pysolve.hidden.mixing import MixingSolver
from pysolve.hidden.tableau import Matrix
from pysolve.hidden.wording import PURE_NOTE, Probabilities, long_values, mix_as_data, mix_in_words
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, simplest
from pysolve.model.place import Place
from pysolve.model.rules import Node, Rules, Simultaneous, Turn
from pysolve.model.solver import Answer

# The digits of a value can multiply at every round. Past this many bits, entries are rounded to the grid.
MAX_BITS = 8192
_GRID = 2**100


class SimultaneousSolver(MixingSolver):
    """Each player's guarantee against all the others together. With `pure`, they foresee the move."""

    engine = "python"

    def __init__(self, rules: Rules, pure: bool) -> None:
        self._rules = rules
        self._pure = pure
        self._graph = Graph(rules)
        self._values: list[dict[int, Exact]] = [{} for _ in rules.players]
        # How many moves each player has, at the simultaneous positions.
        self._shapes: dict[int, tuple[int, ...]] = {}
        self._errors: dict[int, Exact] = {}
        # Positions from which two players may come to choose at once.
        self._contested: set[int] = set()
        # In a cycle, the values alone do not show which moves make progress.
        self._in_loops: list[dict[int, Mix]] = [{} for _ in rules.players]
        self._solve_matrix = lru_cache(maxsize=4096)(solve_matrix)

    def solve(self, place: Place) -> Answer:
        answer = self._answer(place, whole_line=True)
        players, exact = self._rules.players, answer.status == "exact"
        values = [values[self._graph.number[place.state]] for values in self._values]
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
        position, node = self._settle(place), place.node()
        moves = node.choices[player] if isinstance(node, Simultaneous) else _names(place)
        if position in self._in_loops[player]:
            mix = self._in_loops[player][position]
        elif isinstance(node, Simultaneous):
            mix = self._stage(position, player).rows
        else:
            results = [self._values[player][child] for child in self._graph.children[position]]
            mix = only(results.index(max(results)), len(results))
        return {move: simplest(share) for move, share in zip(moves, mix, strict=True)}

    def _answer(self, place: Place, whole_line: bool) -> Answer:
        before = len(self._graph)
        position = self._settle(place)
        error = self._errors.get(position, 0)
        return Answer(
            values=[values[position] for values in self._values],
            line=self._line(place, whole_line),
            nodes=max(1, len(self._graph) - before),
            algorithm="matrix games",
            status="approximate" if error else "exact",
            error=error,
            unseen_moves=position in self._contested,
        )

    def _line(self, place: Place, whole: bool) -> list[Move]:
        line: list[Move] = []
        passed = set()
        while (whole or not line) and place.state not in passed and isinstance(node := place.node(), Turn):
            passed.add(place.state)
            mix = self.probabilities(place, node.player)
            line.append(max(mix, key=mix.__getitem__))
            place = place.child(line[-1], dict(node.moves)[line[-1]])
        return line

    def _settle(self, place: Place) -> int:
        graph = self._graph
        if place.state not in graph.number:
            first = len(graph)
            try:
                for position in graph.explore(place):
                    if graph.owner[position] == EVERYONE:
                        self._shapes[position] = _shape(graph.places[position].node())
                for component in graph.components(first):
                    self._settle_component(component)
            except BaseException:
                self._forget_from(first)
                raise
        return graph.number[place.state]

    def _forget_from(self, first: int) -> None:
        for position in range(first, len(self._graph)):
            self._contested.discard(position)
            for table in (*self._values, self._errors):
                table.pop(position, None)
            self._shapes.pop(position, None)
            for mixes in self._in_loops:
                mixes.pop(position, None)
        self._graph.forget_from(first)

    def _settle_component(self, members: list[int]) -> None:
        graph = self._graph
        exits = {child for member in members for child in graph.children[member]}.difference(members)
        settle = self._settle_loop if graph.is_cycle(members) else self._settle_position
        # A value moves no more than the values that it is made from.
        error = max((self._errors.get(child, 0) for child in exits), default=0)
        error += max(settle(members, exits, player) for player in range(len(self._values)))
        if error:
            self._errors.update(dict.fromkeys(members, error))
        if not self._contested.isdisjoint(exits) or any(map(self._is_contested, members)):
            self._contested.update(members)

    def _settle_position(self, members: list[int], _: set[int], player: int) -> Exact:
        """Store the player's value, and give the error that this step adds."""
        graph, values, (position,) = self._graph, self._values[player], members
        owner, weights = graph.owner[position], graph.weights[position]
        if owner == EVERYONE:
            solved = self._stage(position, player)
            values[position] = solved.value
            return solved.error
        results = [values[child] for child in graph.children[position]]
        if owner == END:
            values[position] = weights[player]
        elif owner == CHANCE:
            values[position] = simplest(sum(p * result for p, result in zip(weights, results, strict=True)))
        else:
            values[position] = max(results) if owner == player else min(results)
        return 0

    def _settle_loop(self, members: list[int], exits: set[int], player: int) -> Exact:
        graph, values = self._graph, self._values[player]
        tables = {
            member: self._table(member, player) for member in members if graph.owner[member] == EVERYONE
        }
        loop = Loop(graph, members, player, tables, {child: values[child] for child in exits})
        low, high = loop.bounds(self._pure)
        self._in_loops[player].update(low.mixes)
        for member in members:
            value = low.values[member]
            if value != high.values[member] or value.denominator.bit_length() > MAX_BITS:
                value = Fraction(math.floor(value * _GRID), _GRID)
            values[member] = simplest(value)
        return max(high.values[member] - values[member] for member in members)

    def _stage(self, position: int, player: int) -> Solved:
        graph, values = self._graph, self._values[player]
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
        children = self._graph.children[position]
        return [[children[cell] for cell in row] for row in _layout(self._shapes[position], player)]

    def _is_contested(self, position: int) -> bool:
        return sum(count > 1 for count in self._shapes.get(position, ())) > 1


def _names(place: Place) -> list[Move]:
    return [child.move for child in place.children() if child.move is not None]


def _shape(node: Node) -> tuple[int, ...]:
    return tuple(map(len, node.choices)) if isinstance(node, Simultaneous) else ()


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
