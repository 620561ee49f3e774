"""Judging moves by random play, for rules that give no estimate."""

import random
import time
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

from pysolve.model.numbers import Exact
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, successors

_LONGEST = 300


def best_by_playouts(choices: Sequence[Place], seat: int, seconds: float) -> Place:
    """The choice that has paid `seat` most, after each has been played out equally often."""
    rng = random.Random(0)
    deadline = time.monotonic() + seconds
    totals: list[Exact] = [0] * len(choices)
    while len(choices) > 1 and time.monotonic() < deadline:
        payoffs = [_played_out(choice, seat, rng) for choice in choices if time.monotonic() < deadline]
        if len(payoffs) == len(totals):
            totals = [total + payoff for total, payoff in zip(totals, payoffs, strict=True)]
    return choices[totals.index(max(totals))]


def roll(place: Place, node: Chance, rng: random.Random) -> tuple[Place, Exact]:
    """One of chance's outcomes, and how likely it was."""
    drawn = Fraction(rng.random())
    totals = accumulate(odds for _, odds, _ in node.outcomes)
    move, odds, state = next(o for o, total in zip(node.outcomes, totals, strict=True) if drawn < total)
    return place.child(move, state), odds


def _played_out(place: Place, seat: int, rng: random.Random) -> Exact:
    for _ in range(_LONGEST):
        node = place.node()
        if isinstance(node, End):
            return node.payoffs[seat]
        place = (
            roll(place, node, rng)[0]
            if isinstance(node, Chance)
            else place.child(*rng.choice(successors(node)))
        )
    return place.rules.traits.par
