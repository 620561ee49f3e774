"""What one player can be sure of against all the others together, and the strategy that gets it."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import compress, count

from pysolve.hidden.imperfect_recall import Drawn, optimal_draws
from pysolve.hidden.sequence_form import Plan, Secured, SequenceForm
from pysolve.hidden.strategies import Sequences
from pysolve.hidden.tree import ExtensiveForm, InformationSet
from pysolve.hidden.wording import Probabilities
from pysolve.model.errors import NotApplicable
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, simplest
from pysolve.model.rules import End

_KEPT_REPLIES = 16


@dataclass
class Guarantee:
    """The value lies between `low`, which the strategy is sure of, and `high`."""

    low: Exact
    high: Exact
    # The information sets that the strategy can reach. Empty if there is a `lottery`.
    behaviour: dict[InformationSet, Probabilities] = field(default_factory=dict)
    # A player with imperfect recall may have to draw one pure strategy before the game starts.
    lottery: list[tuple[Exact, dict[InformationSet, Move]]] = field(default_factory=list)


class Guarantees:
    """`each` has one guarantee for each player."""

    def __init__(self, tree: ExtensiveForm, pure: bool) -> None:
        seats = range(len(tree.players))
        self._endings = tree.endings()
        self.own = [Sequences(tree, [player]) for player in seats]
        self._rest = self.own[::-1]
        if len(seats) != 2:
            self._rest = [Sequences(tree, [other for other in seats if other != player]) for player in seats]
        self.by_sequences = all(side.perfect_recall for side in self.own + self._rest)
        self.each: list[Guarantee] = []
        total = None if pure or len(seats) != 2 else _constant_sum(tree, self._endings)
        for player in seats if total is None else [0]:
            form = self._sequence_form(player)
            if pure:
                ours = Drawn.surely(_best_pure(form, self.own[player]))
                high = ours.value
            else:
                ours, theirs = optimal_draws(form)
                high = -theirs.value
            self.each.append(self._guarantee(player, ours, high))
        if total is not None:
            self.each.append(
                self._guarantee(1, Drawn(total + theirs.value, theirs.plans), total - ours.value)
            )

    def _sequence_form(self, player: int) -> SequenceForm:
        own, rest, tick = self.own[player], self._rest[player], budget().tick
        payoffs: list[dict[int, Exact]] = [{} for _ in range(own.side.size)]
        for node, paid in self._endings:
            tick(0)
            row = payoffs[own.at[node]]
            row[rest.at[node]] = row.get(rest.at[node], 0) + paid[player]
        return SequenceForm(own.side, rest.side, payoffs)

    def _guarantee(self, player: int, drawn: Drawn, high: Exact) -> Guarantee:
        own = self.own[player]
        guarantee = Guarantee(simplest(drawn.value), simplest(high))
        if own.perfect_recall:
            guarantee.behaviour = _behaviour(own, drawn.plans[0][1])
            return guarantee
        lottery = [(share, own.moves_of(compress(count(), plan))) for share, plan in drawn.plans]
        if len(lottery) > 1:
            guarantee.lottery = lottery
        else:
            guarantee.behaviour = {found: surely(found, move) for found, move in lottery[0][1].items()}
        return guarantee


def surely(found: InformationSet, chosen: Move) -> Probabilities:
    return {move: int(move == chosen) for move in found.moves}


def _constant_sum(tree: ExtensiveForm, endings: Sequence[tuple[int, object]]) -> Exact | None:
    kinds = (tree.kinds[node] for node, _ in endings)
    sums = {sum(kind.payoffs) for kind in kinds if isinstance(kind, End)}
    return sums.pop() if len(sums) == 1 else None


def _best_pure(form: SequenceForm, own: Sequences) -> Secured:
    """The first pure plan that is sure of the most."""
    if not form.theirs.choices:
        return Secured(*form.ours.best_reply([row.get(0, 0) for row in form.payoffs]))
    try:
        strategies = own.listed
    except NotApplicable as refusal:
        raise NotApplicable(refusal.message, hint="leave out --pure: mixed strategies need no list") from None
    # Whole numbers add up many times faster than fractions.
    unit = math.lcm(*{payoff.denominator for row in form.payoffs for payoff in row.values()})
    form = replace(
        form, payoffs=[{t: int(payoff * unit) for t, payoff in row.items()} for row in form.payoffs]
    )
    swapped, tick = form.swapped(), budget().tick
    best: Secured | None = None
    # What each sequence gets from the latest best replies, which refute most strategies without a search.
    refutations: deque[list[Exact]] = deque(maxlen=_KEPT_REPLIES)
    for strategy in strategies:
        tick(0)
        if best and any(sum(gains[played] for played in strategy) <= best.value for gains in refutations):
            continue
        plan = form.ours.pure_plan(strategy)
        lost, reply = form.theirs.best_reply(form.losses(plan))
        refutations.appendleft(swapped.losses(reply))
        if best is None or -lost > best.value:
            best = Secured(-lost, plan)
    assert best is not None
    return Secured(Fraction(best.value, unit), best.plan)


def _behaviour(own: Sequences, plan: Plan) -> dict[InformationSet, Probabilities]:
    return {
        found: {
            move: simplest(Fraction(plan[option], plan[parent]))
            for move, option in zip(found.moves, options, strict=True)
        }
        for found, (parent, options) in zip(own.sets, own.side.choices, strict=True)
        if plan[parent]
    }
