"""Arithmetic on terms, folded as far as constants and bounds allow."""

from collections.abc import Iterable, Sequence

from .dag import LARGEST, SMALLEST, Node, Term, age, high, is_truth, low, make, require_words
from .logic import both, either, every, negate, some

# Longer sums and choices stay whole inside others, so that a chain of them takes linear time.
_MERGED = 40


def total(terms: Iterable[tuple[Term, int]], constant: int = 0) -> Term:
    """The sum of the terms, each times its factor."""
    factors: dict[Node, int] = {}
    for term, factor in terms:
        if not isinstance(term, Node):
            constant += term * factor
        elif term.op == "sum" and len(term.args) <= _MERGED:
            constant += term.data[1] * factor
            for inner, times in zip(term.inputs, term.data[0], strict=True):
                factors[inner] = factors.get(inner, 0) + times * factor
        else:
            factors[term] = factors.get(term, 0) + factor
    nodes = sorted((node for node, factor in factors.items() if factor), key=age)
    if len(nodes) == 1:
        node, factor = nodes[0], factors[nodes[0]]
        if (factor, constant) == (1, 0):
            return node
        if node.op == "choice":
            return choice((condition, value * factor + constant) for condition, value in arms(node))
    ends = [sorted((node.low * factors[node], node.high * factors[node])) for node in nodes]
    least, most = (constant + sum(end[side] for end in ends) for side in (0, 1))
    return make("sum", tuple(nodes), (tuple(factors[node] for node in nodes), constant), least, most)


def plus(one: Term, other: Term) -> Term:
    if isinstance(one, int) and isinstance(other, int):
        return one + other
    return total(((one, 1), (other, 1)))


def minus(one: Term, other: Term) -> Term:
    if isinstance(one, int) and isinstance(other, int):
        return one - other
    return total(((one, 1), (other, -1)))


def times(one: Term, other: Term) -> Term:
    if isinstance(one, int):
        return total([(other, one)])
    if isinstance(other, int):
        return total([(one, other)])
    corners = [a * b for a in (one.low, one.high) for b in (other.low, other.high)]
    return make("times", tuple(sorted((one, other), key=age)), None, min(corners), max(corners))


def limited_product(one: Term, other: Term, limit: int) -> Term:
    """A product that the caller has kept within the limit, whatever the bounds of its factors."""
    if isinstance(one, int) and isinstance(other, int):
        return max(-limit, min(one * other, limit))
    return make("limited", (one, other), limit, 0 if min(low(one), low(other)) >= 0 else -limit, limit)


def quotient(top: Term, bottom: Term) -> Term:
    """Rounds down. Dividing by zero gives some number, which nothing may use."""
    if isinstance(bottom, int):
        if bottom in (0, 1, -1):
            return times(top, bottom)
        least, most = sorted((low(top) // bottom, high(top) // bottom))
    else:
        most = max(-low(top), high(top))
        least = 0 if low(top) >= 0 and bottom.low >= 0 else -most
    return make("quotient", (top, bottom), None, least, most)


def remainder(top: Term, bottom: Term) -> Term:
    if isinstance(bottom, int):
        whole = quotient(top, bottom)
        if isinstance(whole, int) or bottom in (0, 1, -1):
            return minus(top, times(whole, bottom))
    # The machine finds the quotient too, and dividing by -1 negates.
    require_words(-low(top))
    return make("remainder", (top, bottom), None, min(0, low(bottom) + 1), max(0, high(bottom) - 1))


def smaller(one: Term, other: Term) -> Term:
    if one is other or high(one) <= low(other):
        return one
    if high(other) <= low(one):
        return other
    return make("min", (one, other), None, min(low(one), low(other)), min(high(one), high(other)))


def larger(one: Term, other: Term) -> Term:
    if one is other or low(one) >= high(other):
        return one
    if low(other) >= high(one):
        return other
    return make("max", (one, other), None, max(low(one), low(other)), max(high(one), high(other)))


def clamp(term: Term, least: int, most: int) -> Term:
    return smaller(larger(term, least), most)


def magnitude(term: Term) -> Term:
    return larger(larger(term, minus(0, term)), 0)


def choice(options: Iterable[tuple[Term, int]]) -> Term:
    """One of some constants. Wherever the result matters, exactly one of the conditions holds."""
    conditions: dict[int, list[Term]] = {}
    for condition, value in options:
        if condition == 1:
            return value
        if condition != 0:
            conditions.setdefault(value, []).append(condition)
    values = sorted(conditions) or [0]
    if values == [0, 1]:
        return some(conditions[1])
    tests = tuple(some(conditions.get(value, ())) for value in values)
    if 1 in tests:
        return values[tests.index(1)]
    return make("choice", tests, tuple(values), values[0], values[-1])


def arms(term: Term) -> Sequence[tuple[Term, int]]:
    """The conditions and values of a constant, a truth value or a choice; of anything else, none."""
    if isinstance(term, int):
        return [(1, term)]
    if term.op == "choice":
        return list(zip(term.args, term.data, strict=True))
    return [(negate(term), 0), (term, 1)] if is_truth(term) else []


def select(condition: Term, one: Term, other: Term) -> Term:
    if isinstance(condition, int):
        return one if condition else other
    if one == other:
        return one
    if is_truth(one) and is_truth(other):
        if one == 1 or other == 1:
            return either(condition, other) if one == 1 else either(negate(condition), one)
        return either(both(condition, one), both(negate(condition), other))
    ones, others = arms(one), arms(other)
    if ones and others and len(ones) + len(others) <= _MERGED:
        sides = ((condition, ones), (negate(condition), others))
        return choice((both(side, test), value) for side, options in sides for test, value in options)
    if low(one) - low(other) == high(one) - high(other) and isinstance(step := minus(one, other), int):
        return total(((other, 1), (condition, step)))
    least, most = min(low(one), low(other)), max(high(one), high(other))
    return make("select", (condition, one, other), None, least, most)


def within(term: Term, least: int, most: int) -> Term:
    least, most = max(least, low(term)), min(most, high(term))
    if least > most:
        return 0
    if isinstance(term, int) or (least, most) == (term.low, term.high):
        return 1
    if options := arms(term):
        inside = [test for test, value in options if least <= value <= most]
        if 2 * len(inside) <= len(options) + 1:
            return some(inside)
        return negate(some(test for test, value in options if not least <= value <= most))
    if term.op == "sum" and (simpler := _sum_within(term, least, most)) is not None:
        return simpler
    # A test and its contrary are one node, and it is the test of a single value if either is.
    if least < most == term.high:
        return negate(within(term, term.low, least - 1))
    if term.low == least < most == term.high - 1:
        return negate(within(term, term.high, term.high))
    return make("within", (term,), (least, most), 0, 1)


def _sum_within(term: Node, least: int, most: int) -> Term | None:
    factors, constant = term.data
    parts = list(zip(term.inputs, factors, strict=True))
    if least == most and least in (term.low, term.high) and all(is_truth(node) for node in term.args):
        return every(node if (factor > 0) == (least == term.high) else negate(node) for node, factor in parts)
    if constant == 0 and factors[0] > 0:
        return None
    sign = 1 if factors[0] > 0 else -1
    least, most = sorted((sign * (least - constant), sign * (most - constant)))
    return within(total((node, sign * factor) for node, factor in parts), least, most)


def same(one: Term, other: Term) -> Term:
    if isinstance(other, int):
        return int(one == other) if isinstance(one, int) else within(one, other, other)
    if isinstance(one, int):
        return within(other, one, one)
    if (ones := arms(one)) and (others := {value: test for test, value in arms(other)}):
        return some(both(test, others.get(value, 0)) for test, value in ones)
    return within(minus(one, other), 0, 0)


def below(one: Term, other: Term) -> Term:
    if isinstance(other, int):
        return within(one, SMALLEST, other - 1) if isinstance(one, Node) else int(one < other)
    if isinstance(one, int):
        return within(other, one + 1, LARGEST)
    return within(minus(one, other), SMALLEST, -1)
