"""Truth values, kept as conjunctions and negations so that rules spelt differently look alike."""

from collections.abc import Iterable

from .dag import Node, Term, age, make


def negate(term: Term) -> Term:
    if not isinstance(term, Node):
        return 1 - term
    return term.opposite or _new_opposite(term)


def opposite(node: Node) -> Node:
    return node.opposite or _new_opposite(node)


def _new_opposite(node: Node) -> Node:
    node.opposite = node.graph.node("not", (node,), None, 0, 1)
    node.opposite.opposite = node
    return node.opposite


def conjuncts(node: Node) -> list[Node]:
    return node.inputs if node.op == "all" else [node]


def disjuncts(node: Node) -> list[Node]:
    return [opposite(part) for part in conjuncts(opposite(node))] if node.op == "not" else [node]


def both(one: Term, other: Term) -> Term:
    if not isinstance(one, Node):
        return other if one else 0
    if not isinstance(other, Node):
        return one if other else 0
    return every((one, other))


def either(one: Term, other: Term) -> Term:
    return negate(both(negate(one), negate(other)))


def some(terms: Iterable[Term]) -> Term:
    return negate(every(map(negate, terms)))


def every(terms: Iterable[Term]) -> Term:
    parts: dict[Node, None] = {}
    for term in terms:
        if not isinstance(term, Node):
            if not term:
                return 0
        elif term.op == "all":
            parts.update(dict.fromkeys(term.inputs))
        else:
            parts[term] = None
    if len(parts) < 2:
        return next(iter(parts), 1)
    next(iter(parts)).graph.spend(1 + len(parts) // 4)
    for part in parts:
        if part.opposite in parts:
            return 0
    simpler = _use_other_parts(parts) or _join_intervals(parts)
    return every(simpler) if simpler else make("all", tuple(sorted(parts, key=age)), None, 0, 1)


def _use_other_parts(parts: dict[Node, None]) -> list[Term] | None:
    """`a and not (a and b)` is `a and not b`, and `a and (a or b)` is `a`."""
    for part in parts:
        if part.op == "not" and part.opposite and part.opposite.op == "all":
            denied = part.opposite.inputs
            if any(_is_refuted(each, parts) for each in denied):
                return [other for other in parts if other is not part]
            if any(each in parts for each in denied):
                rest = negate(every(each for each in denied if each not in parts))
                return [rest if other is part else other for other in parts]
    return None


def _is_refuted(node: Node, facts: dict[Node, None]) -> bool:
    contrary = node.opposite
    if contrary is None:
        return False
    return contrary in facts or (contrary.op == "all" and all(each in facts for each in contrary.args))


def _join_intervals(parts: dict[Node, None]) -> list[Term] | None:
    """Drop the tests of a number that its being one value decides."""
    values = {p.args[0]: p for p in parts if p.op == "within" and p.data[0] == p.data[1]}
    if not values:
        return None
    kept: list[Term] = []
    for part in parts:
        test = opposite(part) if part.op == "not" else part
        exact = values.get(test.args[0], part) if test.op == "within" else part
        if exact is part:
            kept.append(part)
        elif (test.data[0] <= exact.data[0] <= test.data[1]) != (test is part):
            return [0]
    return kept if len(kept) < len(parts) else None
