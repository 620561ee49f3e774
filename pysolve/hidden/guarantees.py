"""What one player can be sure of against all the others together, and the strategy that gets it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from pysolve.hidden.duel import Duel, Plan, Secured, Side
from pysolve.hidden.optimum import optimal_plans
from pysolve.hidden.strategies import Sequences
from pysolve.hidden.tree import InformationSet, Tree
from pysolve.hidden.wording import Probabilities
from pysolve.model.errors import NotApplicable
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, simplest
from pysolve.model.rules import End

MAX_ENTRIES = 5_000_000
_NO_RECALL = (
    "pure strategies must be listed for a player with imperfect recall,"
    " and for several opponents who do not share what they know"
)

Payoffs = list[dict[int, Exact]]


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
    """A side with perfect recall takes part by its sequences, and any other by its pure strategies."""

    def __init__(self, tree: Tree, pure: bool) -> None:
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
            duel = self._duel(player)
            ours, theirs = self._best_pure(player, duel) if pure else optimal_plans(duel)
            self.each.append(self._guarantee(player, ours, -theirs.value))
        if total is not None:
            self.each.append(
                self._guarantee(1, Secured(total + theirs.value, theirs.plan), total - ours.value)
            )

    def _duel(self, player: int) -> Duel:
        own, rest, tick = self.own[player], self._rest[player], budget().tick
        payoffs: Payoffs = [{} for _ in range(own.side.size)]
        for node, paid in self._endings:
            tick(0)
            row = payoffs[own.at[node]]
            row[rest.at[node]] = row.get(rest.at[node], 0) + paid[player]
        duel = _with_recall(Duel(own.side, rest.side, payoffs), own)
        return duel if rest.perfect_recall else _with_recall(duel.swapped(), rest).swapped()

    def _best_pure(self, player: int, duel: Duel) -> tuple[Secured, Secured]:
        """The best pure plan, and a bound from the other side that is only a number."""
        own = self.own[player]
        if not duel.theirs.choices:
            best = Secured(*duel.ours.best_reply([row.get(0, 0) for row in duel.payoffs]))
            return best, Secured(-best.value, ())
        try:
            strategies = own.listed if own.perfect_recall else [(0, n) for n in range(1, duel.ours.size)]
        except NotApplicable as refusal:
            raise NotApplicable(
                refusal.message, hint="leave out --pure: mixed strategies need no list"
            ) from None
        plans = map(duel.ours.pure_plan, strategies)
        best = max((Secured(duel.secured(plan), plan) for plan in plans), key=lambda found: found.value)
        return best, Secured(-best.value, ())

    def _guarantee(self, player: int, secured: Secured, high: Exact) -> Guarantee:
        own = self.own[player]
        guarantee = Guarantee(simplest(secured.value), simplest(high))
        if own.perfect_recall:
            guarantee.behaviour = _behaviour(own, secured.plan)
            return guarantee
        shares = zip(secured.plan[1:], own.listed, strict=True)
        lottery = [(share, own.moves_of(strategy)) for share, strategy in shares if share]
        if len(lottery) > 1:
            guarantee.lottery = lottery
        else:
            guarantee.behaviour = {found: surely(found, move) for found, move in lottery[0][1].items()}
        return guarantee


def surely(found: InformationSet, chosen: Move) -> Probabilities:
    return {move: int(move == chosen) for move in found.moves}


def _constant_sum(tree: Tree, endings: Sequence[tuple[int, object]]) -> Exact | None:
    kinds = (tree.kinds[node] for node, _ in endings)
    sums = {sum(kind.payoffs) for kind in kinds if isinstance(kind, End)}
    return sums.pop() if len(sums) == 1 else None


def _with_recall(duel: Duel, ours: Sequences) -> Duel:
    """The same duel, but a side that forgets picks one of its pure strategies at the start."""
    if ours.perfect_recall:
        return duel
    try:
        strategies = ours.listed
    except NotApplicable as refusal:
        raise NotApplicable(refusal.message, hint=_NO_RECALL) from None
    tick = budget().tick
    payoffs: Payoffs = [{}]
    entries = 0
    for strategy in strategies:
        tick(0)
        row: dict[int, Exact] = {}
        for sequence in strategy:
            for reply, payoff in duel.payoffs[sequence].items():
                row[reply] = row.get(reply, 0) + payoff
        payoffs.append(row)
        if (entries := entries + len(row)) > MAX_ENTRIES:
            message = f"the normal form for {ours.name} is past the limit of {MAX_ENTRIES:,} entries"
            raise NotApplicable(message, hint=_NO_RECALL)
    return Duel(Side.picking_one_of(len(strategies)), duel.theirs, payoffs)


def _behaviour(own: Sequences, plan: Plan) -> dict[InformationSet, Probabilities]:
    return {
        found: {
            move: simplest(Fraction(plan[option], plan[parent]))
            for move, option in zip(found.moves, options, strict=True)
        }
        for found, (parent, options) in zip(own.sets, own.side.choices, strict=True)
        if plan[parent]
    }
