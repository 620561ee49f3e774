"""Exact pivoting over the polytope {y >= 0 : M y <= 1}, in integers only."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from pysolve.model.limits import budget
from pysolve.model.numbers import Exact

Matrix = Sequence[Sequence[Exact]]


@dataclass(slots=True)
class Tableau:
    """One vertex. The columns of M are variables 0 to n - 1, and the slacks of its rows follow.

    Row i reads: scale * basic[i] + the sum of row[j] * free[j] = row[-1]. An extra last row says
    the same of the sum of y.
    """

    rows: list[list[int]]
    basic: list[int]
    free: list[int]
    scale: int = 1

    @classmethod
    def at_origin(cls, matrix: Matrix) -> "Tableau":
        """M is `matrix`, shifted and scaled to positive integers, which changes no best reply."""
        unit = math.lcm(*{entry.denominator for row in matrix for entry in row})
        least = min(map(min, matrix))
        rows = [[int((entry - least) * unit) + 1 for entry in row] + [1] for row in matrix]
        width = len(matrix[0])
        return cls([*rows, [-1] * width + [0]], list(range(width, width + len(rows))), list(range(width)))

    def pivot(self, column: int) -> "Tableau":
        """The neighbouring vertex at which `free[column]` has become basic."""
        budget().tick(0)
        leaving = self.leaving(column)
        chosen = self.rows[leaving]
        scale, old_scale = chosen[column], self.scale
        rows = []
        for row in self.rows:
            factor = row[column]
            if row is chosen:
                rows.append(list(row))
                rows[-1][column] = old_scale
            else:
                rows.append([(a * scale - factor * b) // old_scale for a, b in zip(row, chosen, strict=True)])
                rows[-1][column] = -factor
        basic, free = list(self.basic), list(self.free)
        basic[leaving], free[column] = free[column], basic[leaving]
        return Tableau(rows, basic, free, scale)

    def leaving(self, column: int) -> int:
        """The row that stops this column's rise. Ties are broken lexicographically, so nothing cycles."""
        tied = self._least([i for i in range(len(self.basic)) if self.rows[i][column] > 0], -1, column)
        slack = len(self.free)
        while len(tied) > 1:
            if slack in self.free:
                tied = self._least(tied, self.free.index(slack), column)
            else:
                tied = [i for i in tied if self.basic[i] != slack]
            slack += 1
        return tied[0]

    def mix(self) -> tuple[Fraction, ...]:
        """The vertex, scaled to sum to 1."""
        weights = [0] * len(self.free)
        for variable, row in zip(self.basic, self.rows, strict=False):
            if variable < len(weights):
                weights[variable] = row[-1]
        return tuple(Fraction(weight, self.rows[-1][-1]) for weight in weights)

    def zeros(self) -> list[int]:
        """The columns that are not played here, and the rows that are best replies."""
        return self.free + [
            variable for variable, row in zip(self.basic, self.rows, strict=False) if not row[-1]
        ]

    def _least(self, candidates: list[int], above: int, below: int) -> list[int]:
        least = candidates[:1]
        for i in candidates[1:]:
            row, best = self.rows[i], self.rows[least[0]]
            difference = row[above] * best[below] - best[above] * row[below]
            if difference < 0:
                least = [i]
            elif difference == 0:
                least.append(i)
        return least


def simplex(matrix: Matrix) -> tuple[Exact, Sequence[Fraction], Sequence[Fraction]]:
    """The value of a matrix game to the row player, and an optimal mix of rows and of columns."""
    tableau = Tableau.at_origin(matrix)
    while (steepest := min(tableau.rows[-1][:-1])) < 0:
        tableau = tableau.pivot(tableau.rows[-1].index(steepest))
    *prices, total = tableau.rows[-1]
    rows = [Fraction(0)] * len(matrix)
    for variable, price in zip(tableau.free, prices, strict=True):
        if variable >= len(prices):
            rows[variable - len(prices)] = Fraction(price, total)
    columns = tableau.mix()
    played = next(row for row, share in zip(matrix, rows, strict=True) if share)
    return sum(entry * share for entry, share in zip(played, columns, strict=True) if share), rows, columns
