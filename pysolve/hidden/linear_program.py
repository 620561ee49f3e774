"""The sequence-form linear program, in floats, and exact plans recovered from its solution.

Nothing here is trusted: it only proposes plans, which the caller holds against an exact best reply.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, chain
from math import inf

from pysolve.hidden.elimination import CONSTANT, Equation, solve_equations
from pysolve.hidden.sequence_form import Plan, SequenceForm, Side
from pysolve.model.limits import budget
from pysolve.model.numbers import Exact

_TOLERANCE = 1e-10
_SIMPLE_DENOMINATOR = 10**4
_FLOAT_GRID = 2**56


def proposed_plans(form: SequenceForm) -> Iterator[Plan]:
    """The solution in simple fractions; then as its tight constraints fix it; then just as it is."""
    equal, at_most = _constraints(form)
    solution = _solve_in_floats(form, equal, at_most)
    if solution is None:
        return
    floats, slacks = solution
    weights = [Fraction(weight) for weight in floats]
    simple = _as_plan(form.ours, weights, lambda share: share.limit_denominator(_SIMPLE_DENOMINATOR))
    if all(abs(float(weight) - near) < _TOLERANCE for weight, near in zip(simple, floats, strict=False)):
        yield simple
    unplayed = {sequence for sequence in range(form.ours.size) if floats[sequence] < _TOLERANCE}
    tight = equal + [row for row, slack in zip(at_most, slacks, strict=True) if slack < _TOLERANCE]
    equations = [{key: factor for key, factor in row.items() if key not in unplayed} for row in tight]
    if solved := solve_equations(equations, lambda key: weights[key].limit_denominator(10**9)):
        yield _as_plan(form.ours, [solved.get(key, 0) for key in range(form.ours.size)], lambda share: share)
    yield _as_plan(form.ours, weights, lambda share: Fraction(int(share * _FLOAT_GRID), _FLOAT_GRID))


def _constraints(form: SequenceForm) -> tuple[list[Equation], list[Equation]]:
    """Sums that must be 0, and sums that must be at most 0, with payoffs scaled to at most 1.

    The unknowns are our plan, then the value, then what we are sure of from each of their choices on.
    """
    equal: list[Equation] = [{0: 1, CONSTANT: -1}]
    equal += [{parent: -1, **dict.fromkeys(options, 1)} for parent, options in form.ours.choices]
    at_most: list[Equation] = [{} for _ in range(form.theirs.size)]
    at_most[0][form.ours.size] = 1
    for unknown, (parent, options) in enumerate(form.theirs.choices, form.ours.size + 1):
        at_most[parent][unknown] = -1
        for reply in options:
            at_most[reply][unknown] = 1
    tick = budget().tick
    largest = max(
        (abs(Fraction(payoff)) for row in form.payoffs for payoff in row.values()), default=Fraction(1)
    )
    for sequence, row in enumerate(form.payoffs):
        tick(0)
        for reply, payoff in row.items():
            if payoff:
                at_most[reply][sequence] = -payoff / largest
    return equal, at_most


def _solve_in_floats(
    form: SequenceForm, equal: list[Equation], at_most: list[Equation]
) -> tuple[list[float], list[float]] | None:
    """The unknowns, and the slack of each inequality."""
    from highspy import Highs, HighsModelStatus

    highs = Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("solver", "simplex")
    highs.setOptionValue("time_limit", max(float(budget().seconds_left()), 0.01))
    highs.setOptionValue("primal_feasibility_tolerance", _TOLERANCE)
    highs.setOptionValue("dual_feasibility_tolerance", _TOLERANCE)
    least = [0.0] * form.ours.size + [-inf] * (1 + len(form.theirs.choices))
    highs.addVars(len(least), least, [inf] * len(least))
    highs.changeColCost(form.ours.size, -1)
    rows = [{key: float(x) for key, x in row.items() if key != CONSTANT} for row in at_most + equal]
    totals = [-float(row.get(CONSTANT, 0)) for row in equal]
    lower, upper = [-inf] * len(at_most) + totals, [0.0] * len(at_most) + totals
    *starts, cells = accumulate(map(len, rows), initial=0)
    factors = [factor for row in rows for factor in row.values()]
    # HiGHS drops factors that are too small for it, with a warning that does not matter to a proposal.
    highs.addRows(len(rows), lower, upper, cells, starts, list(chain(*rows)), factors)
    budget().wait_for(highs.run)
    if highs.getModelStatus() == HighsModelStatus.kTimeLimit:
        raise budget().out_of_time()
    if highs.getModelStatus() != HighsModelStatus.kOptimal:
        return None
    solution = highs.getSolution()
    return list(solution.col_value), [-total for total in solution.row_value[: len(at_most)]]


def _as_plan(side: Side, weights: Sequence[Exact], rounded: Callable[[Fraction], Fraction]) -> Plan:
    """A true plan, whatever the weights are: each choice is shared out in their proportions."""
    tick = budget().tick
    plan: list[Exact] = [int(sequence == 0) for sequence in range(side.size)]
    for parent, options in side.choices:
        if plan[parent]:
            tick(0)
            total = Fraction(sum(max(weights[option], 0) for option in options))
            shares = {option: rounded(weights[option] / total) for option in options if weights[option] > 0}
            if not any(shares.values()):
                shares = {max(options, key=weights.__getitem__): Fraction(1)}
            # The largest share absorbs a shortfall, which keeps the denominators small.
            shares[max(shares, key=shares.__getitem__)] += max(0, 1 - sum(shares.values()))
            total = Fraction(sum(shares.values()))
            for option, share in shares.items():
                plan[option] = plan[parent] * share / total
    return plan
