"""Seeded random trees with estimates, and what a limited search must find in them.

The oracle cuts the tree down first and searches it afterwards. It shares no code with either engine.
"""

import math
import random
from dataclasses import dataclass, field, replace
from fractions import Fraction

LOW, HIGH = -4, 4


@dataclass
class Node:
    """`worth` has each player's payoff at a leaf, and each one's estimate elsewhere."""

    worth: tuple
    mover: int | None = None
    children: list = field(default_factory=list)
    odds: Fraction | None = None
    number: int = 0


def grow(rng, depth, players=2, opposite=True, chance=0.0):
    worth = tuple(rng.randint(LOW, HIGH) for _ in range(players))
    worth = (worth[0], -worth[0]) if opposite else worth
    if depth == 0 or (depth < 3 and rng.random() < 0.2):
        return Node(worth)
    children = [grow(rng, depth - 1, players, opposite, chance) for _ in range(rng.choice([1, 2, 3, 3]))]
    mover = None if rng.random() < chance else rng.randrange(players)
    shares = [rng.randint(index == 0, 3) for index in range(len(children))]
    for number, (child, share) in enumerate(zip(children, shares, strict=True), 1):
        child.number, child.odds = number, Fraction(share, sum(shares)) if mover is None else None
    return Node(worth, mover, children)


def forest(seed, count, players=2, **kind):
    """Trees, and the text of one game in which move n leads to tree n, so that they share a process."""
    rng = random.Random(seed)
    trees = [grow(rng, 4, players, **kind) for _ in range(count)]
    names = ", ".join(f"p{seat}" for seat in range(players))
    return trees, f"players {names}\n{text(Node((0,) * players, 0, trees))}"


def text(node):
    odds = "" if node.odds is None else f"{node.odds}: "
    worth = f"({', '.join(map(str, node.worth))})"
    if not node.children:
        return odds + worth
    tag = "chance" if node.mover is None else f"p{node.mover}"
    return f"{odds}{tag} ~{worth} [{', '.join(map(text, node.children))}]"


def cut_down(node, depth=None, keep=None, threshold=None, order="rules"):
    children = [] if depth == 0 else node.children
    if children and node.mover is not None:
        best = sorted(children, key=lambda child: (-child.worth[node.mover], child.number))
        best = [c for c in best if threshold is None or c is best[0] or c.worth[node.mover] >= threshold][
            :keep
        ]
        sign = {"rules": 0, "best": -1, "worst": 1}[order]
        children = sorted(best, key=lambda child: (sign * child.worth[node.mover], child.number))
    below = None if depth is None else depth - 1
    return replace(node, children=[cut_down(child, below, keep, threshold, order) for child in children])


def value(node, seat):
    if not node.children:
        return node.worth[seat]
    if node.mover is None:
        return sum(child.odds * value(child, seat) for child in node.children)
    return (max if node.mover == seat else min)(value(child, seat) for child in node.children)


def leaves_read(node, seat, cutoff, path=(), alpha=-math.inf, beta=math.inf):
    """Fail-hard alpha-beta on true values, which reads the same leaves. A cutoff of None is minimax."""
    if not node.children:
        return [".".join(path) or "root"]
    read = []
    for child in node.children:
        window = () if node.mover is None else (alpha, beta)
        read += leaves_read(child, seat, cutoff, (*path, str(child.number)), *window)
        if node.mover == seat:
            alpha = max(alpha, value(child, seat))
        elif node.mover is not None:
            beta = min(beta, value(child, seat))
        if node.mover is not None and cutoff and (alpha >= beta if cutoff == "equal" else alpha > beta):
            break
    return read


def node_at(node, path):
    for number in [] if path == "root" else path.split("."):
        node = next(child for child in node.children if child.number == int(number))
    return node
