"""Runs the integer form in plain Python, and holds it against the interpreter position by position."""

import random
from collections import Counter
from functools import reduce
from math import prod
from operator import and_, or_

from pysolve.compiled.canonical import canonical_form
from pysolve.compiled.form.dag import needed
from pysolve.compiled.form.program import (
    Consider,
    EachBit,
    EachNumber,
    Fail,
    Offer,
    Only,
    Settle,
    StopReason,
    Win,
)
from pysolve.model.errors import RuleError
from pysolve.model.rules import End, Turn


def _flood(args, links):
    found, inside = list(args[: len(args) // 2]), args[len(args) // 2 :]
    for _ in range(62 * len(found)):
        for start, end, places, mask in links:
            found[end] |= ((found[start] & mask) << 62 + places >> 62) & inside[end]
    return found


OPERATIONS = {
    "not": lambda a, _: 1 - a[0],
    "all": lambda a, _: int(all(a)),
    "within": lambda a, d: int(d[0] <= a[0] <= d[1]),
    "sum": lambda a, d: d[1] + sum(x * n for x, n in zip(a, d[0], strict=True)),
    "times": lambda a, _: prod(a),
    "limited": lambda a, _: prod(a),
    "quotient": lambda a, _: a[0] // (a[1] or 1),
    "remainder": lambda a, _: a[0] % (a[1] or 1),
    "min": lambda a, _: min(a),
    "max": lambda a, _: max(a),
    "select": lambda a, _: a[1] if a[0] else a[2],
    "choice": lambda a, d: next((value for test, value in zip(a, d, strict=True) if test), d[0]),
    "field": lambda a, d: (a[0] >> d[0]) % 2 ** d[1].bit_length(),
    "and": lambda a, _: reduce(and_, a),
    "or": lambda a, _: reduce(or_, a),
    "invert": lambda a, _: ~a[0],
    "left": lambda a, _: a[0] << a[1],
    "right": lambda a, _: a[0] >> a[1],
    "count": lambda a, _: a[0].bit_count(),
    "lookup": lambda a, d: d[a[0]],
    "flood": _flood,
    "flooded": lambda a, d: a[0][d],
}


def value(term, known):
    for node in needed([term], known):
        known[node] = OPERATIONS[node.op]([known.get(arg, arg) for arg in node.args], node.data)
        assert node.op == "flood" or node.low <= known[node] <= node.high, node.op
    return known.get(term, term)


class Expansion:
    """What the blocks make of one position."""

    def __init__(self, program, key):
        self.program, self.offered, self.settled, self.halt = program, [], [], None
        self.player = key & 1
        known = dict(zip(program.key, program.layout.split(key), strict=True))
        for block in program.turns[key & 1]:
            self.run(block, known)

    def run(self, steps, known):
        if not steps or self.halt:
            return
        match steps[0]:
            case EachBit(variable, mask):
                for position in range(62):
                    if value(mask, known) >> position & 1:
                        self.run(steps[1:], known | {variable: position})
            case EachNumber(variable, first, last):
                for number in range(value(first, known), value(last, known) + 1):
                    self.run(steps[1:], known | {variable: number})
            case Only(condition) if not value(condition, known):
                pass
            case Fail(condition, trouble) if value(condition, known):
                self.halt = trouble
            case Win(condition) if value(condition, known):
                self.halt = "win"
            case Settle(condition, worth) if value(condition, known):
                self.settled.append(value(worth, known))
            case Consider(key, score):
                given = {self.program.rank: value(score, known)}
                given |= {word: value(term, known) for word, term in zip(self.program.key, key, strict=True)}
                self.run(self.program.shared[self.player], given)
            case Offer(key, score):
                value(score, known)
                self.offered.append(self.program.layout.join([value(word, known) for word in key]))
            case _:
                self.run(steps[1:], known)


def _ending(rules, state):
    """The payoffs of the first ending that holds, None, or the error. Moves are not looked at."""
    try:
        return next(filter(None, (ending(state) for ending in rules._program.endings)), None)
    except RuleError as error:
        return error


def _wins_at_once(rules, state, top):
    node = rules.nodes([state])[0]
    endings = [_ending(rules, result) for _, result in node.moves] if isinstance(node, Turn) else []
    # Where some other move is an error, the interpreter cannot tell.
    return isinstance(node, RuleError) or any(isinstance(e, tuple) and e[state[0]] == top for e in endings)


def compare(rules, program, state):
    """Check one position that has no ending, and say what kind it was."""
    node, found = rules.nodes([state])[0], Expansion(program, program.layout.key(state))
    if isinstance(node, RuleError):
        if "is stuck" not in node.message:
            # A win may be found before the loops in which the error lies.
            assert found.halt, node
            return "error"
        node = End((0, 0))
    if isinstance(node, End):
        assert (found.halt, found.offered, found.settled) == (None, [], [])
        return "stuck"
    endings = {result: _ending(rules, result) for _, result in node.moves}
    if found.halt == "win":
        assert _wins_at_once(rules, state, program.top)
        return "win"
    troubles = {StopReason.FAULT for e in endings.values() if isinstance(e, RuleError)}
    troubles |= {StopReason.NOT_ZERO_SUM for e in endings.values() if isinstance(e, tuple) and sum(e)}
    assert found.halt in (troubles or {None})
    if troubles:
        return "trouble ahead"
    unended = {program.layout.key(result): result for result, ending in endings.items() if not ending}
    assert len(unended) == sum(not ending for ending in endings.values())
    assert set(found.offered) <= unended.keys()
    skipped = [unended[key] for key in unended.keys() - found.offered]
    assert all(each[0] != state[0] and _wins_at_once(rules, each, program.top) for each in skipped)
    values = {ending[state[0]] for ending in endings.values() if ending}
    assert set(found.settled) == values | ({-program.top - 1} if skipped else set())
    assert all(abs(each) <= program.top for each in values)
    return "blocked" if skipped else "turn"


def assert_faithful(rules, program, plays=10, seed=0):
    """Compare the positions of random plays, and count their kinds."""
    chooser, kinds, seen = random.Random(seed), Counter(), set()
    canonical = canonical_form(program)
    for _ in range(plays):
        state = rules.initial
        for _ in range(80):
            if _ending(rules, state):
                break
            if state not in seen:
                seen.add(state)
                kinds[compare(rules, program, state)] += 1
                key = program.layout.key(state)
                known = dict(zip(program.key, program.layout.split(key), strict=True))
                for image in program.images:
                    mirrored = program.layout.join([value(word, known) for word in image])
                    assert canonical(mirrored) == canonical(key)
            node = rules.nodes([state])[0]
            if not isinstance(node, Turn):
                break
            state = chooser.choice(node.moves)[1]
    return kinds
