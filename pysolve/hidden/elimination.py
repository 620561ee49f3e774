"""Sparse linear equations, solved exactly."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction

from pysolve.model.limits import budget
from pysolve.model.numbers import Exact

# An equation says that its terms sum to 0. The coefficient of this key is the constant term.
CONSTANT = -1
Equation = dict[int, Exact]
_Whole = dict[int, int]
# Operations on short integers: some seconds' worth.
_MAX_WORK = 20_000_000


def solve_equations(equations: Sequence[Equation], guess: Callable[[int], Exact]) -> dict[int, Exact] | None:
    """A value for each unknown, or None if that is too much work.

    An unknown that they leave open gets its guess, and an equation that contradicts the others is ignored.
    """
    steps = _eliminate(list(map(_in_integers, equations)))
    if steps is None:
        return None
    tick = budget().tick
    values: dict[int, Exact] = {CONSTANT: 1}
    for unknown, divisor, terms in reversed(steps):
        tick(0)
        values.update({other: guess(other) for other in terms if other not in values})
        values[unknown] = Fraction(-sum(factor * values[other] for other, factor in terms.items()), divisor)
    return values


def _in_integers(equation: Equation) -> _Whole:
    unit = math.lcm(*{factor.denominator for factor in equation.values()})
    return {key: factor.numerator * (unit // factor.denominator) for key, factor in equation.items()}


def _eliminate(equations: list[_Whole]) -> list[tuple[int, int, _Whole]] | None:
    """Each unknown, with its factor and the rest of an equation that holds only later unknowns.

    Short equations and rare unknowns go first, which keeps the others short.
    """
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
        terms = equations[number]
        if length != len(terms) or terms.keys() <= {CONSTANT}:
            continue
        equations[number] = {}
        for unknown in terms:
            holders[unknown].discard(number)
        pivot = min(terms.keys() - {CONSTANT}, key=lambda unknown: len(holders[unknown]))
        divisor = terms.pop(pivot)
        steps.append((pivot, divisor, terms))
        for other in holders.pop(pivot):
            tick(0)
            changed = equations[other] = _cancelled(equations[other], pivot, divisor, terms)
            for unknown in terms:
                (holders[unknown].add if unknown in changed else holders[unknown].discard)(other)
            heapq.heappush(queue, (len(changed), other))
            work += len(changed) * (1 + divisor.bit_length() // 256) ** 2
            if work > _MAX_WORK:
                return None
    return steps


def _cancelled(equation: _Whole, pivot: int, divisor: int, terms: _Whole) -> _Whole:
    weight = equation.pop(pivot)
    result = {unknown: factor * divisor for unknown, factor in equation.items()}
    for unknown, factor in terms.items():
        result[unknown] = result.get(unknown, 0) - weight * factor
    common = math.gcd(*result.values())
    return {unknown: factor // common for unknown, factor in result.items() if factor}
