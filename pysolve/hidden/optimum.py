"""Optimal plans for both sides of a form, each with what an exact best reply leaves it."""

from itertools import zip_longest

from pysolve.hidden.linear_program import proposed_plans
from pysolve.hidden.sequence_form import Plan, Secured, SequenceForm
from pysolve.hidden.tableau import simplex
from pysolve.model.numbers import Exact

# Where floats fail, a form is still solved exactly if one side has at most this many sequences.
MAX_EXACT_SEQUENCES = 150


def optimal_plans(form: SequenceForm) -> tuple[Secured, Secured]:
    """Ours and theirs. The value lies between what we secure and what they hold us to."""
    sides = (form, form.swapped())
    first = [side.ours.best_reply([0] * side.ours.size)[1] for side in sides]
    best = [Secured(side.secured(plan), plan) for side, plan in zip(sides, first, strict=True)]
    for seat, side in enumerate(sides):
        if all(len(choice.options) == 1 for choice in side.theirs.choices):
            best[seat] = Secured(*side.ours.best_reply(sides[1 - seat].losses(first[1 - seat])))
    proposals = zip_longest(*map(proposed_plans, sides))
    while best[0].value + best[1].value < 0 and (plans := next(proposals, None)):
        for seat, plan in enumerate(plans):
            if plan is not None and (value := sides[seat].secured(plan)) > best[seat].value:
                best[seat] = Secured(value, plan)
    if best[0].value + best[1].value < 0 and min(form.ours.size, form.theirs.size) <= MAX_EXACT_SEQUENCES:
        return _by_best_replies(*sides, best[0].plan, best[1].plan)
    return best[0], best[1]


def _by_best_replies(
    form: SequenceForm, swapped: SequenceForm, ours: Plan, theirs: Plan
) -> tuple[Secured, Secured]:
    """The double oracle method: solve the table of the best replies so far, until no new one gains."""
    rows: list[Plan] = []
    columns: list[Plan] = []
    losses: list[list[Exact]] = []
    table: list[list[Exact]] = []
    while True:
        most, row = form.ours.best_reply(swapped.losses(theirs))
        their_most, column = form.theirs.best_reply(form.losses(ours))
        if most + their_most == 0:
            return Secured(most, ours), Secured(their_most, theirs)
        if row not in rows:
            rows.append(row)
            losses.append(form.losses(row))
            table.append([-_dot(losses[-1], known) for known in columns])
        if column not in columns:
            columns.append(column)
            for cells, lost in zip(table, losses, strict=True):
                cells.append(-_dot(lost, column))
        _, row_mix, column_mix = simplex(table)
        ours = [_dot(row_mix, weights) for weights in zip(*rows, strict=True)]
        theirs = [_dot(column_mix, weights) for weights in zip(*columns, strict=True)]


def _dot(numbers: Plan, weights: Plan) -> Exact:
    return sum(number * weight for number, weight in zip(numbers, weights, strict=True) if weight)
