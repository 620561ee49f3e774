"""Seeded random games, and their values by brute force. It shares no code with any solver."""

import random
from fractions import Fraction
from functools import cache
from itertools import product

from pysolve.formats.explicit import ExplicitRules
from pysolve.model.moves import Move
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Turn, successors, winner_takes


def random_game(seed, *, cycles=False, chance=False, size=9, tree=False):
    """1 to 4 players who move in any order, with few different payoffs, so that ties are common."""
    rng = random.Random(seed)
    players = rng.choice([1, 2, 2, 2, 3, 4])
    payoff_kind = rng.choice(["wins", "opposite", "any"])

    def end():
        if payoff_kind == "wins":
            return End(winner_takes(rng.randrange(players), players, rng.choice([1, -1, 0])))
        payoffs = [rng.choice([-2, -1, 0, Fraction(1, 2), 1, 3]) for _ in range(players)]
        if payoff_kind == "opposite" and players == 2 and rng.random() < 0.95:
            payoffs[1] = -payoffs[0]
        return End(tuple(payoffs))

    nodes, unused = [], 1
    while len(nodes) < (unused if tree else size + 4):
        state, width = len(nodes), rng.choice([1, 2, 2, 2, 3])
        if state >= size:
            nodes.append(end())
            continue
        if tree:
            children, unused = range(unused, unused + width), unused + width
        else:
            children = [rng.randrange(0 if cycles else state + 1, size + 4) for _ in range(width)]
        moves = [(Move(f"m{number}"), child) for number, child in enumerate(children)]
        if chance and rng.random() < 0.35:
            odds = [rng.randint(number == 0, 3) for number in range(width)]
            nodes.append(
                Chance([(m, Fraction(o, sum(odds)), c) for (m, c), o in zip(moves, odds, strict=True)])
            )
        else:
            nodes.append(Turn(rng.randrange(players), moves))
    return ExplicitRules([f"p{number}" for number in range(players)], nodes)


def reachable(rules, start=None):
    """A place for each position."""
    places = [start or Place.start(rules)]
    seen = {places[0].state}
    for place in places:
        for child in place.children():
            if child.state not in seen:
                seen.add(child.state)
                places.append(child)
    return places


def tree_values(rules, player):
    """A function from state to value, for a game without cycles."""

    @cache
    def value(state):
        node = rules.node(state)
        if isinstance(node, End):
            return node.payoffs[player]
        if isinstance(node, Chance):
            return sum(probability * value(child) for _, probability, child in node.outcomes)
        return (max if node.player == player else min)(value(child) for _, child in node.moves)

    return value


def maxn_values(rules, state):
    node = rules.node(state)
    if isinstance(node, End):
        return list(node.payoffs)
    if isinstance(node, Chance):
        weighted = [[p * value for value in maxn_values(rules, child)] for _, p, child in node.outcomes]
        return [sum(column) for column in zip(*weighted, strict=True)]
    return max((maxn_values(rules, child) for _, child in node.moves), key=lambda values: values[node.player])


class BruteForce:
    """Plays every strategy against every other. One choice for each position is enough in these games."""

    def __init__(self, rules):
        self.rules = rules
        self.nodes = {place.state: place.node() for place in reachable(rules)}
        self.turns = [state for state, node in self.nodes.items() if isinstance(node, Turn)]
        options = [sorted({child for _, child in self.nodes[state].moves}) for state in self.turns]
        self.results = {
            profile: self._payoffs(dict(zip(self.turns, profile, strict=True)))
            for profile in product(*options)
        }

    def values(self, player):
        guarantees = self._guarantees(player).values()
        return {state: max(guarantee[state] for guarantee in guarantees) for state in self.nodes}

    def guaranteed_by(self, player, moves):
        """What the player gets from each state by `moves` (state to move), against the worst replies."""
        own = [state for state in self.turns if self.nodes[state].player == player]
        return self._guarantees(player)[tuple(dict(self.nodes[state].moves)[moves[state]] for state in own)]

    def _guarantees(self, player):
        own = [index for index, state in enumerate(self.turns) if self.nodes[state].player == player]
        worst = {}
        for profile, payoffs in self.results.items():
            so_far = worst.setdefault(tuple(profile[index] for index in own), {})
            for state in self.nodes:
                so_far[state] = min(so_far.get(state, payoffs[state][player]), payoffs[state][player])
        return worst

    def _payoffs(self, choices):
        """Gauss-Jordan elimination over the states that can still reach an end. The others pay 0."""
        steps = {}
        for state, node in self.nodes.items():
            outcomes = node.outcomes if isinstance(node, Chance) else []
            steps[state] = (
                [(1, choices[state])] if state in choices else [(p, c) for _, p, c in outcomes if p]
            )
        live = [state for state in self.nodes if not successors(self.nodes[state])]
        for reached in live:
            live += [s for s in steps if s not in live and any(child == reached for _, child in steps[s])]
        nothing = [0] * len(self.rules.players)
        rows = []
        for state in live:
            row = [
                int(other == state) - sum(p for p, child in steps[state] if child == other) for other in live
            ]
            rows.append(row + list(getattr(self.nodes[state], "payoffs", nothing)))
        for index in range(len(live)):
            if rows[index][index] != 1:
                rows[index] = [Fraction(entry) / rows[index][index] for entry in rows[index]]
            for other, row in enumerate(rows):
                if other != index and row[index]:
                    rows[other] = [
                        a - row[index] * b if b else a for a, b in zip(row, rows[index], strict=True)
                    ]
        return dict.fromkeys(self.nodes, nothing) | {
            s: row[len(live) :] for s, row in zip(live, rows, strict=True)
        }
