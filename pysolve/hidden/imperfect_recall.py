"""A side without perfect recall: a player who forgets, or several who do not share what they know.

It has too many pure strategies to list, so only those that are best replies are ever looked at.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pysolve.hidden.optimum import optimal_plans
from pysolve.hidden.sequence_form import Plan, Secured, SequenceForm, Side
from pysolve.model.errors import NotApplicable
from pysolve.model.limits import budget
from pysolve.model.numbers import Exact, simplest

# Choices weighed in the search for one best reply, which can take exponential time.
MAX_REPLY_STEPS = 20_000_000

# The move, by its index, that is made at an information set.
_Decided = dict[Hashable, int]


@dataclass(frozen=True)
class ForgetfulSide(Side):
    """Choice i is made at `sets[i]`. A pure plan makes the same move at all the choices of one set."""

    sets: Sequence[Hashable]
    name: str

    def best_reply(self, gains: Sequence[Exact]) -> tuple[Exact, Plan]:
        """Branch and bound. The bound lets the side remember, and each branch takes one liberty away."""
        unit = math.lcm(*{gain.denominator for gain in gains})
        whole = [int(gain * unit) for gain in gains]
        choices, tick = self._paying(whole), budget().tick
        best: tuple[float, _Decided] = -math.inf, {}
        pending: list[_Decided] = [{}]
        steps = 0
        while pending:
            tick(0)
            if (steps := steps + len(choices)) > MAX_REPLY_STEPS:
                raise self._too_hard()
            decided = pending.pop()
            totals, picks = _remembering(choices, whole, decided)
            if totals[0] <= best[0]:
                continue
            made, dispute = _disputed(choices, totals, picks)
            if dispute is None:
                best = totals[0], made
            else:
                pending += [decided | {dispute.at: index} for index in dispute.worst_first]
        plan = self._following(best[1])
        return simplest(sum(gain for gain, played in zip(gains, plan, strict=True) if played)), plan

    def _paying(self, gains: Sequence[int]) -> "list[_Choice]":
        """The choices that can change what is collected. Against a given plan, many cannot."""
        pays = [gain != 0 for gain in gains]
        choices = []
        for at, (parent, options) in zip(reversed(self.sets), reversed(self.choices), strict=True):
            if any(pays[options.start : options.stop]):
                pays[parent] = True
                choices.append((at, parent, options.start, options.stop))
        return choices[::-1]

    def _following(self, decided: _Decided) -> Plan:
        plan = [1] + [0] * (self.size - 1)
        for at, (parent, options) in zip(self.sets, self.choices, strict=True):
            plan[options[decided.get(at, 0)]] = plan[parent]
        return plan

    def _too_hard(self) -> NotApplicable:
        return NotApplicable(
            f"the search for a best reply of {self.name} is past the limit of {MAX_REPLY_STEPS:,} steps",
            hint="a player who forgets, or several who do not share what they know, can be solved only in"
            " a small game; --algorithm clairvoyant gives an estimate",
        )


# The information set, the sequence that leads to the choice, and the start and stop of its options.
_Choice = tuple[Hashable, int, int, int]


class _Dispute(NamedTuple):
    at: Hashable
    worst_first: list[int]


def _remembering(
    choices: Sequence[_Choice], gains: Sequence[int], decided: _Decided
) -> tuple[list[int], list[int]]:
    """The most to be had from each sequence on, and the moves that get it, if undecided choices are free."""
    totals, picks = list(gains), []
    for at, parent, start, stop in reversed(choices):
        pick = decided.get(at)
        if pick is None:
            worth = totals[start:stop]
            pick = worth.index(max(worth))
        totals[parent] += totals[start + pick]
        picks.append(pick)
    return totals, picks[::-1]


def _disputed(
    choices: Sequence[_Choice], totals: Sequence[int], picks: Sequence[int]
) -> tuple[_Decided, _Dispute | None]:
    """The moves that these picks come to make, and the set where agreeing on one would cost most."""
    played = {0}
    made: _Decided = {}
    regrets: dict[Hashable, list[int]] = {}
    disputed: dict[Hashable, None] = {}
    for (at, parent, start, stop), pick in zip(choices, picks, strict=True):
        if parent in played:
            played.add(start + pick)
            if made.setdefault(at, pick) != pick:
                disputed[at] = None
            regret = regrets.setdefault(at, [0] * (stop - start))
            for index in range(stop - start):
                regret[index] += totals[start + pick] - totals[start + index]
    if not disputed:
        return made, None
    at = max(disputed, key=lambda at: min(regrets[at]))
    return made, _Dispute(at, sorted(range(len(regrets[at])), key=regrets[at].__getitem__, reverse=True))


class Drawn(NamedTuple):
    """What a side secures by drawing one of these plans, with these probabilities, before the game."""

    value: Exact
    plans: Sequence[tuple[Exact, Plan]]

    @classmethod
    def surely(cls, secured: Secured) -> "Drawn":
        return cls(secured.value, [(1, secured.plan)])


def optimal_draws(form: SequenceForm) -> tuple[Drawn, Drawn]:
    """Ours and theirs, by the double oracle method: a forgetful side may use only its best replies so far.

    Each is valued against the best of all replies, so the value always lies between the two.
    """
    duels = form, form.swapped()
    if not any(isinstance(each.ours, ForgetfulSide) for each in duels):
        ours, theirs = optimal_plans(form)
        return Drawn.surely(ours), Drawn.surely(theirs)
    known = [
        [each.ours.best_reply([0] * each.ours.size)[1]] if isinstance(each.ours, ForgetfulSide) else []
        for each in duels
    ]
    while True:
        small = _restricted(_restricted(form, known[0]).swapped(), known[1]).swapped()
        draws = [
            _as_draw(found.plan, plans) for found, plans in zip(optimal_plans(small), known, strict=True)
        ]
        replies = [
            each.theirs.best_reply(each.losses(_blended(draw)))
            for each, draw in zip(duels, draws, strict=True)
        ]
        new = [(plans, reply) for plans, (_, reply) in zip(known[::-1], replies, strict=True)]
        new = [(plans, reply) for plans, reply in new if plans and reply not in plans]
        if not new or replies[0][0] + replies[1][0] == 0:
            return Drawn(-replies[0][0], draws[0]), Drawn(-replies[1][0], draws[1])
        for plans, reply in new:
            plans.append(reply)


def _restricted(form: SequenceForm, plans: Sequence[Plan]) -> SequenceForm:
    """The form in which we pick one of these plans at the start. With none, we keep all our choices."""
    if not plans:
        return form
    rows = [{reply: -loss for reply, loss in enumerate(form.losses(plan)) if loss} for plan in plans]
    return SequenceForm(Side.picking_one_of(len(plans)), form.theirs, [{}, *rows])


def _as_draw(found: Plan, plans: Sequence[Plan]) -> list[tuple[Exact, Plan]]:
    if not plans:
        return [(1, found)]
    return [(share, plan) for share, plan in zip(found[1:], plans, strict=True) if share]


def _blended(draw: Sequence[tuple[Exact, Plan]]) -> Plan:
    shares, plans = zip(*draw, strict=True)
    return [
        sum(share * weight for share, weight in zip(shares, weights, strict=True) if weight)
        for weights in zip(*plans, strict=True)
    ]
