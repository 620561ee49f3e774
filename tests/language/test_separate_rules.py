"""Three examples, against rules and searches that are written here and use nothing of pysolve.

A position is the mover's pieces and then the other player's, as sets of (column, row) from 0.
"""

from functools import cache
from itertools import product

import pytest
from command_line import EXAMPLES

import pysolve

STEPS = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]


def breakthrough_2x6():
    @cache
    def wins(mine, theirs, up):
        for (x, y), dx in product(mine, (-1, 0, 1)):
            to = (x + dx, y + up)
            if to[0] in (0, 1) and to not in mine and (dx or to not in theirs):
                arrives = to[1] == (5 if up == 1 else 0)
                if arrives or not wins(theirs - {to}, mine - {(x, y)} | {to}, -up):
                    return True
        return False

    return 1 if wins(frozenset(product((0, 1), (0, 1))), frozenset(product((0, 1), (4, 5))), 1) else -1


def reversi_4x4():
    def flips(cell, mine, theirs):
        for dx, dy in STEPS:
            run = [(cell[0] + dx, cell[1] + dy)]
            while run[-1] in theirs:
                run.append((run[-1][0] + dx, run[-1][1] + dy))
            if run.pop() in mine:
                yield from run

    @cache
    def value(mine, theirs, passed=False):
        best = None
        for cell in sorted(set(product(range(4), repeat=2)) - mine - theirs):
            if best != 1 and (turned := set(flips(cell, mine, theirs))):
                best = max(-value(theirs - turned, mine | turned | {cell}), -1 if best is None else best)
        if best is not None:
            return best
        return (len(mine) > len(theirs)) - (len(mine) < len(theirs)) if passed else -value(theirs, mine, True)

    return value(frozenset({(1, 1), (2, 2)}), frozenset({(1, 2), (2, 1)}))


def morris():
    mills = [set(map(int, mill)) for mill in ("012", "345", "678", "036", "147", "258", "048", "246")]
    joined = {
        (a, b) for mill in map(sorted, mills) for a in mill for b in mill if (a == mill[1]) != (b == mill[1])
    }

    def results(mine, theirs):
        free = set(range(9)) - mine - theirs
        if len(mine) < 3:
            return [mine | {to} for to in free]
        return [mine - {man} | {to} for man in mine for to in free if (man, to) in joined]

    @cache
    def wins(mine, theirs, turns):
        return turns > 0 and any(
            after in mills
            or all(reply not in mills and wins(after, reply, turns - 1) for reply in results(theirs, after))
            for after in results(mine, theirs)
        )

    return 1 if wins(frozenset(), frozenset(), 6) else None


@pytest.mark.parametrize(
    "name, params, search",
    [
        ("breakthrough", {"W": 2, "H": 6}, breakthrough_2x6),
        ("reversi", {"N": 4}, reversi_4x4),
        ("morris", {}, morris),
    ],
)
def test_the_value_is_that_of_a_separate_search(name, params, search):
    with pysolve.load(EXAMPLES / f"{name}.game", params=params) as game:
        assert game.solve(engine="python").value == search()
