"""A zero-sum game in sequence form, and what a plan is sure to get in it. All of it is exact.

A sequence is a run of one side's own moves, and 0 is the empty one. A plan gives each sequence the
probability that the side makes all of its moves, if the others let it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pysolve.model.limits import budget
from pysolve.model.numbers import Exact

Plan = Sequence[Exact]


class Choice(NamedTuple):
    """After the sequence `parent`, the side may have to extend it to one of `options`."""

    parent: int
    options: range


@dataclass(frozen=True)
class Side:
    """A side's choices, each listed after the one that leads to it."""

    choices: Sequence[Choice]

    @classmethod
    def picking_one_of(cls, count: int) -> "Side":
        return cls([Choice(0, range(1, count + 1))])

    @property
    def size(self) -> int:
        return self.choices[-1].options.stop if self.choices else 1

    def best_reply(self, gains: Sequence[Exact]) -> tuple[Exact, Plan]:
        """The most that a plan can collect of these gains by sequence, and the first pure plan that does."""
        totals = list(gains)
        picks = []
        for parent, options in reversed(self.choices):
            picks.append(max(options, key=totals.__getitem__))
            totals[parent] += totals[picks[-1]]
        plan = [1] + [0] * (self.size - 1)
        for choice, pick in zip(self.choices, reversed(picks), strict=True):
            plan[pick] = plan[choice.parent]
        return totals[0], plan

    def pure_plan(self, sequences: Iterable[int]) -> Plan:
        plan = [0] * self.size
        for sequence in sequences:
            plan[sequence] = 1
        return plan


@dataclass(frozen=True)
class SequenceForm:
    """`payoffs[s][t]` is what we get from the endings that our sequence s and their sequence t reach."""

    ours: Side
    theirs: Side
    payoffs: Sequence[dict[int, Exact]]

    def swapped(self) -> "SequenceForm":
        """The same game as the other side sees it."""
        payoffs: list[dict[int, Exact]] = [{} for _ in range(self.theirs.size)]
        for sequence, row in enumerate(self.payoffs):
            for reply, payoff in row.items():
                payoffs[reply][sequence] = -payoff
        return SequenceForm(self.theirs, self.ours, payoffs)

    def losses(self, plan: Plan) -> list[Exact]:
        """What each of their sequences takes from us, if we follow this plan."""
        tick = budget().tick
        losses: list[Exact] = [0] * self.theirs.size
        for weight, row in zip(plan, self.payoffs, strict=True):
            if weight:
                tick(0)
                for reply, payoff in row.items():
                    losses[reply] -= weight * payoff
        return losses

    def secured(self, plan: Plan) -> Exact:
        """What our plan gets against their best reply to it."""
        return -self.theirs.best_reply(self.losses(plan))[0]


class Secured(NamedTuple):
    """A plan, and what it gets against the best reply."""

    value: Exact
    plan: Plan
