"""One matrix game: we pick a row, they pick a column, and we get the entry."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from pysolve.hidden.optimum import optimal_plans
from pysolve.hidden.sequence_form import SequenceForm, Side
from pysolve.hidden.tableau import Matrix, simplex
from pysolve.model.numbers import MAX_ERROR, Exact, simplest

# Up to about here, exact pivoting is quicker than a linear program in floats.
_PIVOTED_CELLS = 900

Mix = Sequence[Exact]


class Solved(NamedTuple):
    """The value, to within `error`, and an optimal mix for each side."""

    value: Exact
    rows: Mix
    columns: Mix
    error: Exact = 0


def only(chosen: int, count: int) -> Mix:
    return [int(option == chosen) for option in range(count)]


def safest_row(matrix: Matrix) -> tuple[Exact, int]:
    """The most that one row is sure of, and the first such row."""
    worst = list(map(min, matrix))
    return max(worst), worst.index(max(worst))


def saddle_point(matrix: Matrix) -> Solved | None:
    """The solution, if neither side needs to mix."""
    value, row = safest_row(matrix)
    best = list(map(max, zip(*matrix, strict=True)))
    if min(best) != value:
        return None
    return Solved(value, only(row, len(matrix)), only(best.index(value), len(best)))


def solve_matrix(matrix: Matrix) -> Solved:
    if solved := saddle_point(matrix):
        return solved
    if len(matrix) * len(matrix[0]) > _PIVOTED_CELLS:
        payoffs = [{}, *(dict(enumerate(row, 1)) for row in matrix)]
        sides = Side.picking_one_of(len(matrix)), Side.picking_one_of(len(matrix[0]))
        ours, theirs = optimal_plans(SequenceForm(*sides, payoffs))
        error = Fraction(-theirs.value - ours.value, 2)
        # Entries of very different sizes can defeat floats altogether.
        if error <= MAX_ERROR / 4:
            return Solved(simplest(ours.value + error), ours.plan[1:], theirs.plan[1:], simplest(error))
    value, rows, columns = simplex(matrix)
    return Solved(simplest(value), rows, columns)
