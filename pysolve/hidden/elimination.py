"""Sparse linear equations, solved in fractions."""

import heapq
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction

from pysolve.model.limits import budget
from pysolve.model.numbers import Exact

# An equation says that its terms sum to 0. The coefficient of this key is the constant term.
CONSTANT = -1
Equation = dict[int, Exact]
# Operations on short fractions: some seconds' worth.
_MAX_WORK = 3_000_000


def solve_equations(equations: list[Equation], guess: Callable[[int], Exact]) -> dict[int, Exact] | None:
    """A value for each unknown, or None if that is too much work. The equations are used up.

    An unknown that they leave open gets its guess, and an equation that contradicts the others is ignored.
    """
    steps = _eliminate(equations)
    if steps is None:
        return None
    values: dict[int, Exact] = {CONSTANT: 1}
    for unknown, terms in reversed(steps):
        values.update({other: guess(other) for other in terms if other not in values})
        values[unknown] = sum(factor * values[other] for other, factor in terms.items())
    return values


def _eliminate(equations: list[Equation]) -> list[tuple[int, Equation]] | None:
    """Each unknown as a sum of later ones. Short equations and rare unknowns go first, to stay sparse."""
    tick = budget().tick
    holders: defaultdict[int, set[int]] = defaultdict(set)
    for number, equation in enumerate(equations):
        for unknown in equation:
            holders[unknown].add(number)
    queue = sorted((len(equation), number) for number, equation in enumerate(equations))
    steps = []
    work = 0
    while queue:
        length, number = heapq.heappop(queue)
        equation = equations[number]
        if length != len(equation) or equation.keys() <= {CONSTANT}:
            continue
        equations[number] = {}
        for unknown in equation:
            holders[unknown].discard(number)
        pivot = min(equation.keys() - {CONSTANT}, key=lambda unknown: len(holders[unknown]))
        divisor = -Fraction(equation.pop(pivot))
        terms: Equation = {unknown: factor / divisor for unknown, factor in equation.items()}
        steps.append((pivot, terms))
        work += len(holders[pivot]) * len(terms) * (1 + divisor.numerator.bit_length() // 128)
        if work > _MAX_WORK:
            return None
        for other in holders.pop(pivot):
            tick(0)
            changed = equations[other]
            weight = changed.pop(pivot)
            for unknown, factor in terms.items():
                if total := changed.get(unknown, 0) + weight * factor:
                    changed[unknown] = total
                    holders[unknown].add(other)
                else:
                    del changed[unknown]
                    holders[unknown].discard(other)
            heapq.heappush(queue, (len(changed), other))
    return steps
