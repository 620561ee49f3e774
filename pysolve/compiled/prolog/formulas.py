"""Formulas as Prolog goals. One that is used once is written in place, and any other gets a variable."""

from collections import Counter
from collections.abc import Iterable

from ..form.dag import Node, Term, needed

_INFIX = {"and": "/\\", "or": "\\/", "times": "*", "limited": "*", "left": "<<", "right": ">>"}
_TESTS = ("not", "all", "within")
_GOALS = ("select", "choice", "lookup", "flood", "flooded")
# Formulas inside one another, before one is given a variable all the same.
_DEEPEST = 40


def name(term: Term) -> str:
    if isinstance(term, Node):
        return f"V{term.number}"
    return str(term) if term >= 0 else f"({term})"


class Helpers:
    """The tables and floods that formulas call."""

    def __init__(self) -> None:
        self.clauses: list[str] = []
        self._names: dict[object, str] = {}

    def table(self, values: tuple[int, ...]) -> str:
        if values not in self._names:
            table = self._names[values] = f"table{len(self._names)}"
            self.clauses += [f"{table}({index}, {value})." for index, value in enumerate(values)]
        return self._names[values]

    def flood(self, node: Node) -> str:
        count = len(node.args) // 2
        if (count, node.data) not in self._names:
            flood = self._names[count, node.data] = f"flood{len(self._names)}"
            old, inside, new, found = (
                [f"{role}{n}" for n in range(count)] for role in ("A", "In", "B", "Out")
            )
            spread = [[word] for word in old]
            for start, end, places, mask in node.data:
                spread[end].append(f"(({old[start]}/\\{mask}){'>>' if places < 0 else '<<'}{abs(places)})")
            joined = ("\\/".join(parts) for parts in spread)
            goals = [
                f"{b} is ({mask})/\\{within}" for b, mask, within in zip(new, joined, inside, strict=True)
            ]
            same = ", ".join(f"{a} == {b}" for a, b in zip(old, new, strict=True))
            done = ", ".join(f"{out} = {a}" for out, a in zip(found, old, strict=True))
            again = f"{flood}({', '.join(new + inside + found)})"
            head = f"{flood}({', '.join(old + inside + found)})"
            self.clauses.append(f"{head} :- {', '.join(goals)}, ( {same} -> {done} ; {again} ).")
        return self._names[count, node.data]


class Formulas:
    """Writes the formulas of one predicate. `known` has the nodes whose variables are bound."""

    def __init__(self, roots: Iterable[Term], helpers: Helpers) -> None:
        roots = list(roots)
        nodes = needed(roots)
        uses = Counter([*roots, *(arg for node in nodes for arg in node.args)])
        # A shared negation is free to write again, but what it negates is not.
        self._named = {node.inputs[0] if node.op == "not" else node for node in nodes if uses[node] > 1}
        depths: dict[Node, int] = {}
        for node in nodes:
            depths[node] = 1 + max((depths[arg] for arg in node.inputs if arg not in self._named), default=0)
            if depths[node] > _DEEPEST:
                self._named.add(node)
        self._helpers = helpers

    def bind(self, term: Term, known: set[Node], goals: list[str]) -> str:
        """A number or a variable with the term's value."""
        if isinstance(term, Node) and term not in known:
            self._prepare(term, known, goals)
            if term not in known:
                self._define(term, known, goals)
        return name(term)

    def expression(self, term: Term, known: set[Node], goals: list[str]) -> str:
        self._prepare(term, known, goals)
        return self._arithmetic(term, known, goals)

    def test(self, term: Term, known: set[Node], goals: list[str]) -> str:
        self._prepare(term, known, goals)
        return self._condition(term, True, known, goals)

    def _prepare(self, term: Term, known: set[Node], goals: list[str]) -> None:
        for node in needed([term], known):
            if node in self._named and node not in known:
                self._define(node, known, goals)

    def _define(self, node: Node, known: set[Node], goals: list[str]) -> None:
        target = name(node)
        if node.op in _TESTS:
            goal = f"( {self._condition(node, True, known, goals)} -> {target} = 1 ; {target} = 0 )"
        elif node.op == "select":
            test = self._condition(node.args[0], True, known, goals)
            one, other = (self._branch(target, arg, known) for arg in node.args[1:])
            goal = f"( {test} -> {one} ; {other} )"
        elif node.op == "choice":
            options = zip(node.args[1:], node.data[1:], strict=True)
            arms = [f"{self._condition(test, True, known, goals)} -> {target} = {n}" for test, n in options]
            goal = f"( {' ; '.join(arms)} ; {target} = {node.data[0]} )"
        elif node.op == "lookup":
            goal = f"{self._helpers.table(node.data)}({name(node.args[0])}, {target})"
        elif node.op == "flood":
            results = [f"{target}_{n}" for n in range(len(node.args) // 2)]
            args = [self.bind(arg, known, goals) for arg in node.args]
            goals.append(f"{self._helpers.flood(node)}({', '.join(args + results)})")
            goal = f"{target} = w({', '.join(results)})"
        elif node.op == "flooded":
            goal = f"arg({node.data + 1}, {self.bind(node.args[0], known, goals)}, {target})"
        else:
            goal = f"{target} is {self._arithmetic(node, known, goals)}"
        goals.append(goal)
        known.add(node)

    def _branch(self, target: str, term: Term, known: set[Node]) -> str:
        """What is used only in one arm of a choice is worked out only there."""
        goals: list[str] = []
        value = self._arithmetic(term, set(known), goals)
        return ", ".join([*goals, f"{target} is {value}"])

    def _arithmetic(self, term: Term, known: set[Node], goals: list[str]) -> str:
        if not isinstance(term, Node) or term in known:
            return name(term)
        if term.op == "not" and term.args[0] in known:
            return f"(1-{name(term.args[0])})"
        if term.op in _TESTS or term.op in _GOALS:
            self._define(term, known, goals)
            return name(term)
        if term.op in ("quotient", "remainder"):
            top, bottom = self._arithmetic(term.args[0], known, goals), self.bind(term.args[1], known, goals)
            nonzero = f"({bottom}+1-sign(abs({bottom})))" if isinstance(term.args[1], Node) else bottom
            return f"({top} {'div' if term.op == 'quotient' else 'mod'} {nonzero})"
        args, data = [self._arithmetic(arg, known, goals) for arg in term.args], term.data
        match term.op:
            case "sum":
                parts = (arg if n == 1 else f"{name(n)}*{arg}" for arg, n in zip(args, data[0], strict=True))
                return f"({'+'.join([*parts, *([name(data[1])] if data[1] else [])])})"
            case "invert":
                return f"(\\ {args[0]})"
            case "field":
                shifted = f"({args[0]}>>{data[0]})" if data[0] else args[0]
                return f"({shifted}/\\{2 ** data[1].bit_length() - 1})"
            case "count":
                return f"popcount({args[0]})"
            case "min" | "max":
                return f"{term.op}({args[0]},{args[1]})"
        return f"({_INFIX[term.op].join(args)})"

    def _condition(self, term: Term, holds: bool, known: set[Node], goals: list[str]) -> str:
        if not isinstance(term, Node):
            return "true" if bool(term) == holds else "fail"
        if term in known:
            return f"{name(term)} == {int(holds)}"
        if term.op == "not":
            return self._condition(term.args[0], not holds, known, goals)
        if term.op == "all":
            parts = [self._condition(part, holds, known, goals) for part in term.args]
            return f"({', '.join(parts)})" if holds else f"({' ; '.join(parts)})"
        if term.op != "within":
            return f"{self._arithmetic(term, known, goals)} =:= {int(holds)}"
        (number,), (least, most) = term.inputs, term.data
        if least == most:
            sign = "=:=" if holds else "=\\="
            return f"{self._arithmetic(number, known, goals)} {sign} {least}"
        if least == number.low:
            return f"{self._arithmetic(number, known, goals)} {'=<' if holds else '>'} {most}"
        value = self.bind(number, known, goals)
        return (
            f"({value} >= {least}, {value} =< {most})" if holds else f"({value} < {least} ; {value} > {most})"
        )
