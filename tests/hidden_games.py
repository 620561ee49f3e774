"""Small random games with information sets or simultaneous moves, and brute force to judge them by."""

import random
from fractions import Fraction
from itertools import product

from scipy.optimize import linprog

from pysolve import Chance, End, Simultaneous, Turn


def random_tree(seed, players=2, zero_sum=False):
    """Nested tuples. Turns fall into information sets at random, so recall is often imperfect."""
    rng = random.Random(seed)

    def grow(depth):
        if depth == 0 or (depth < 3 and rng.random() < 0.2):
            payoffs = [rng.randint(-9, 9) for _ in range(players)]
            return "end", tuple([payoffs[0], 3 - payoffs[0]] if zero_sum else payoffs)
        if rng.random() < 0.2:
            p = Fraction(rng.randint(0, 4), 4)
            return "chance", (p, 1 - p), (grow(depth - 1), grow(depth - 1))
        name = rng.choice([depth, depth, depth, depth + 4, 0])
        return "turn", (rng.randrange(players), name), (grow(depth - 1), grow(depth - 1))

    return grow(4)


def as_efg(tree, players):
    lines = ['EFG 2 R "" { ' + " ".join(f'"p{n}"' for n in range(players)) + " }"]

    def write(node):
        if node[0] == "end":
            lines.append(f't "" {len(lines)} "" {{ {" ".join(map(str, node[1]))} }}')
            return
        if node[0] == "chance":
            lines.append(f'c "" {len(lines)} "" {{ "a" {node[1][0]} "b" {node[1][1]} }} 0')
        else:
            lines.append(f'p "" {node[1][0] + 1} {node[1][1] + 1} "" {{ "a" "b" }} 0')
        for child in node[2]:
            write(child)

    write(tree)
    return "\n".join(lines)


def sets_of(node):
    if node[0] == "end":
        return set()
    return ({node[1]} if node[0] == "turn" else set()).union(*map(sets_of, node[2]))


def expected(node, choices, player):
    """`choices` gives the probability of the first move at each information set."""
    if node[0] == "end":
        return node[1][player]
    p = node[1][0] if node[0] == "chance" else choices[node[1]]
    return sum(
        w * expected(child, choices, player) for w, child in zip((p, 1 - p), node[2], strict=True) if w
    )


def full_strategies(sets):
    return [dict(zip(sets, picks, strict=True)) for picks in product((1, 0), repeat=len(sets))]


def table_against_the_rest(tree, player):
    own = sorted(found for found in sets_of(tree) if found[0] == player)
    replies = full_strategies(sorted(sets_of(tree) - set(own)))
    return [[expected(tree, ours | theirs, player) for theirs in replies] for ours in full_strategies(own)]


def matrix_value(table):
    rows = len(table)
    solved = linprog(
        [0] * rows + [-1],
        A_ub=[[-float(x) for x in column] + [1] for column in zip(*table, strict=True)],
        b_ub=[0] * len(table[0]),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    )
    return -solved.fun


class RandomStages:
    """Turns, chance and simultaneous moves on a random graph."""

    simultaneous = True
    initial = 0

    def __init__(self, seed, players=2, cycles=False, size=5):
        rng = random.Random(seed)
        self.players = [f"p{n}" for n in range(players)]
        self.nodes = []
        for state in range(size):

            def target(state=state):
                return rng.randrange(0 if cycles else state + 1, size + 4)

            kind = rng.random()
            if kind < 0.5 or state == 0:
                choices = [list("abc"[: rng.randint(2, 3)]) for _ in range(players)]
                self.nodes.append(Simultaneous(choices, {moves: target() for moves in product(*choices)}))
            elif kind < 0.8:
                self.nodes.append(Turn(rng.randrange(players), [(move, target()) for move in "ab"]))
            else:
                self.nodes.append(Chance([("a", Fraction(1, 3), target()), ("b", Fraction(2, 3), target())]))
        self.nodes += [End(tuple(rng.randint(-5, 5) for _ in range(players))) for _ in range(4)]

    def node(self, state):
        return self.nodes[state]

    def iterated(self, player, rounds, value_of):
        """The start's value if the game stopped, with nothing paid, after so many moves."""
        values = [0] * len(self.nodes)
        for _ in range(rounds):
            earlier, values = values, [self._backed_up(n, values, player, value_of) for n in self.nodes]
            if max(abs(a - b) for a, b in zip(earlier, values, strict=True)) < 1e-9:
                break
        return values[0]

    @staticmethod
    def _backed_up(node, values, player, value_of):
        if isinstance(node, End):
            return node.payoffs[player]
        if isinstance(node, Chance):
            return sum(p * values[state] for _, p, state in node.outcomes)
        if isinstance(node, Turn):
            return (max if node.player == player else min)(values[state] for _, state in node.moves)
        results = node.results.items()
        return value_of(
            [[values[s] for ms, s in results if ms[player] == own] for own in node.choices[player]]
        )
