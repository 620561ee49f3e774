"""How games end under random and imperfect play: exactly in a small game, and otherwise by sampling."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pysolve.graphs.explore import CHANCE, END, Graph
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Node, Rules, Simultaneous, Turn

LONGEST = 1000
# Chooses for a seat, at a turn or among simultaneous moves.
Chooser = Callable[[Place, Node, int], Move]


def winner(rules: Rules, payoffs: Sequence[Exact]) -> int | None:
    """The one player who is paid most. One who plays alone must get more than a draw."""
    best = max(payoffs)
    alone = best > rules.traits.par if len(payoffs) == 1 else payoffs.count(best) == 1
    return payoffs.index(best) if alone else None


@dataclass
class Tally:
    """Weights are numbers of games, or if `exact`, probabilities."""

    rules: Rules
    exact: bool = False
    total: float = 0
    # By winner, with None where there is no one winner.
    results: dict[int | None, float] = field(default_factory=dict)
    lengths: dict[int, float] = field(default_factory=dict)
    paid: dict[int, float] = field(default_factory=dict)
    unfinished: float = 0

    def add(self, payoffs: Sequence[Exact] | None, length: int, weight: float = 1) -> None:
        self.total += weight
        if payoffs is None:
            self.unfinished += weight
            return
        seat = winner(self.rules, payoffs)
        self.results[seat] = self.results.get(seat, 0) + weight
        self.lengths[length] = self.lengths.get(length, 0) + weight
        for seat, payoff in enumerate(payoffs):
            self.paid[seat] = self.paid.get(seat, 0) + weight * float(max(-1e300, min(payoff, 1e300)))

    def to_json(self) -> dict[str, Any]:
        players, total, ended = self.rules.players, self.total, sum(self.lengths.values())
        return {
            "basis": "exact" if self.exact else "sampled",
            "games": None if self.exact else int(total),
            "margin": 0 if self.exact else margin(total),
            "wins": {name: self.results.get(seat, 0) / total for seat, name in enumerate(players)},
            "draws": self.results.get(None, 0) / total,
            "unfinished": self.unfinished / total,
            "mean_length": sum(n * weight for n, weight in self.lengths.items()) / ended if ended else None,
            "mean_payoffs": {players[seat]: paid / ended for seat, paid in self.paid.items()},
            "lengths": [[length, weight / total] for length, weight in sorted(self.lengths.items())],
        }


def margin(samples: float) -> float:
    """Half the width of a 95% interval for a share, at its widest."""
    return round(0.98 / math.sqrt(samples), 4)


def exact_random_play(start: Place, most_positions: int) -> Tally | None:
    """Probability flows down the graph a move at a time. None if it is larger than that, or has a cycle."""
    graph = Graph(start.rules)
    if not graph.fits(start, most_positions):
        return None
    components = list(graph.components())
    if any(map(graph.is_cycle, components)):
        return None
    tally, tick = Tally(start.rules, exact=True), budget().tick
    reach: dict[int, dict[int, float]] = {0: {0: 1.0}}
    for (position,) in reversed(components):
        tick(0)
        owner, weights, children = graph.owner[position], graph.weights[position], graph.children[position]
        for length, share in reach.pop(position).items():
            if owner == END:
                tally.add(weights, length, share)
            for number, child in enumerate(children):
                odds = float(weights[number]) if owner == CHANCE else 1 / len(children)
                after, longer = reach.setdefault(child, {}), length + (owner != CHANCE)
                after[longer] = after.get(longer, 0) + share * odds
    return tally


def choices(node: Node, seat: int) -> Sequence[Move]:
    assert isinstance(node, Turn | Simultaneous)
    return [move for move, _ in node.moves] if isinstance(node, Turn) else node.choices[seat]


def play_out(
    place: Place,
    tally: Tally,
    rng: random.Random,
    careful: Chooser | None = None,
    slips: Sequence[float] = (),
) -> Place:
    """Add one game, and give its last place. Each seat moves at random as often as its entry of `slips`."""
    tick, length = budget().tick, 0

    def choose(node: Node, seat: int) -> Move:
        if careful and rng.random() >= slips[seat]:
            return careful(place, node, seat)
        return rng.choice(choices(node, seat))

    for _ in range(LONGEST):
        tick()
        node = place.node()
        if isinstance(node, End):
            tally.add(node.payoffs, length)
            return place
        if isinstance(node, Chance):
            move, _, state = rng.choices(node.outcomes, [float(odds) for _, odds, _ in node.outcomes])[0]
        elif isinstance(node, Turn):
            move = choose(node, node.player)
            state = next(state for name, state in node.moves if name == move)
        else:
            chosen = tuple(choose(node, seat) for seat in range(len(node.choices)))
            state = node.results[chosen]
            move = next(child.move for child in place.children() if child.state == state and child.move)
        place, length = place.child(move, state), length + (not isinstance(node, Chance))
    tally.add(None, length)
    return place


def short_sighted(rng: random.Random) -> Chooser:
    """Takes a win in one move, and avoids a move that loses at once or lets another player win with one."""

    def choose(place: Place, node: Node, seat: int) -> Move:
        if not isinstance(node, Turn):
            return rng.choice(choices(node, seat))
        rules, moves = place.rules, rng.sample(list(node.moves), len(node.moves))

        def victor(after: object) -> int | None:
            return winner(rules, after.payoffs) if isinstance(after, End) else None

        def is_safe(after: object) -> bool:
            budget().tick(0)
            if isinstance(after, Turn) and after.player != seat:
                return after.player not in map(victor, rules.nodes([state for _, state in after.moves]))
            return victor(after) is None

        results = list(zip(moves, rules.nodes([state for _, state in moves]), strict=True))
        won = (move for (move, _), after in results if victor(after) == seat)
        safe = (move for (move, _), after in results if is_safe(after))
        return next(won, None) or next(safe, moves[0][0])

    return choose
