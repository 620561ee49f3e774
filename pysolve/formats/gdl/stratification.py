"""Rules in which a relation depends on its own negation, though no ground atom does.

Such a relation is split into parts, each with the rules of one height in the graph of which rule can use
which. The parts are stratified as relations, so the back ends need know nothing of this.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from pysolve.formats.gdl.description import Relations
from pysolve.formats.gdl.interpreter import static_rows
from pysolve.formats.gdl.logic import (
    DISTINCT,
    Bindings,
    Compound,
    Condition,
    Connective,
    Rule,
    Signature,
    Variable,
    binds,
    resolved,
    sentences,
    substituted,
    unify,
    variables,
)
from pysolve.graphs.components import strong_components
from pysolve.model.limits import budget

MAX_INSTANCES = 10_000


def stratified(rules: list[Rule]) -> list[Rule]:
    """Rules that mean the same, and are stratified if that can be arranged."""
    while True:
        game = Relations(rules)
        knotted = (
            rule for group in game.groups for rule in game.rules_of(group) if game.negates_itself(rule)
        )
        if (first := next(knotted, None)) is None:
            return rules
        group = game.group_of(first.head.signature)
        own = game.rules_of(group)
        split = _Split(own).rules() or _Split(_instances(game, group) or own).rules()
        if split is None:
            return rules
        rules = [rule for rule in rules if rule.head.signature not in group] + split


def _instances(game: Relations, group: list[Signature]) -> list[Rule] | None:
    """The group's rules, with the values that their static conditions allow in its atoms."""
    found: list[Rule] = []
    for rule in game.rules_of(group):
        static = [
            condition
            for condition in rule.body
            if not any(
                used.signature in group or game.reads[used.signature] for used, _ in sentences(condition)
            )
        ]
        bound = variables(*filter(binds, static)).keys()
        atoms = [used for used, _ in sentences(rule.head, *rule.body) if used.signature in group]
        wanted = [variable for variable in variables(*atoms) if variable in bound]
        body = tuple(condition for condition in static if variables(condition).keys() <= bound)
        rows = static_rows(game, Rule(Compound(" instance", tuple(wanted)), body, rule.offset))
        if len(found) + len(rows) > MAX_INSTANCES:
            return None
        found += [_instance(rule, dict(zip(wanted, row, strict=True))) for row in rows]
    return found


def _instance(rule: Rule, values: Bindings) -> Rule:
    head = replace(rule.head, args=tuple(resolved(arg, values) for arg in rule.head.args))
    return Rule(head, tuple(substituted(condition, values) for condition in rule.body), rule.offset)


class _Split:
    def __init__(self, rules: list[Rule]) -> None:
        self._rules = rules
        self._relations = {rule.head.signature for rule in rules}
        self._apart = [
            _instance(rule, {old: Variable(f" {old.name}") for old in variables(*rule.body)})
            for rule in rules
        ]
        self._by_head: defaultdict[Compound | None, list[int]] = defaultdict(list)
        for number, rule in enumerate(rules):
            self._by_head[None if variables(rule.head) else rule.head].append(number)
        self._heights: dict[int, int] = {}
        self._unions: dict[str, list[Rule]] = {}

    def rules(self) -> list[Rule] | None:
        """None if a rule can lead back to itself through `not`."""
        uses = {
            number: [
                (other, negated)
                for used, negated in sentences(*rule.body)
                for other in self._giving(used, rule)
            ]
            for number, rule in enumerate(self._rules)
        }
        for component in strong_components({number: [other for other, _ in uses[number]] for number in uses}):
            used = [pair for number in component for pair in uses[number]]
            if any(negated and other not in self._heights for other, negated in used):
                return None
            height = 1 + max((self._heights.get(other, 0) for other, _ in used), default=0)
            self._heights |= dict.fromkeys(component, height)
        parts, wholes = [], dict[Signature, Rule]()
        for number, rule in enumerate(self._rules):
            head = replace(rule.head, name=f"{rule.head.name} {self._heights[number]}")
            parts.append(Rule(head, tuple(self._rewritten(each, rule) for each in rule.body), rule.offset))
            wholes.setdefault(head.signature, _including(rule.head.name, head))
        return [*wholes.values(), *parts, *(rule for union in self._unions.values() for rule in union)]

    def _giving(self, sentence: Compound, user: Rule) -> Iterator[int]:
        """The rules that may derive this sentence, where it matters to the rule that uses it."""
        if sentence.signature not in self._relations:
            return
        candidates = (
            range(len(self._rules)) if variables(sentence) else self._by_head[sentence] + self._by_head[None]
        )
        for number in candidates:
            budget().tick(0)
            giver = self._apart[number]
            bindings = unify(sentence, giver.head, {})
            if bindings is not None and not any(_fails(each, bindings) for each in user.body + giver.body):
                yield number

    def _rewritten(self, condition: Condition, user: Rule) -> Condition:
        if isinstance(condition, Connective):
            return Connective(condition.name, tuple(self._rewritten(part, user) for part in condition.args))
        if condition.signature not in self._relations:
            return condition
        heights = sorted({self._heights[number] for number in self._giving(condition, user)})
        name = f"{condition.name} {'+'.join(map(str, heights))}"
        if len(heights) > 1:
            parts = (replace(condition, name=f"{condition.name} {height}") for height in heights)
            self._unions[f"{name}/{len(condition.args)}"] = [_including(name, part) for part in parts]
        return replace(condition, name=name)


def _including(name: str, part: Compound) -> Rule:
    """The rule by which the relation `name` has all the facts of this part's relation."""
    args = tuple(Variable(f"?{place}") for place, _ in enumerate(part.args))
    return Rule(Compound(name, args, part.offset), (replace(part, args=args),), part.offset)


def _fails(condition: Condition, bindings: Bindings) -> bool:
    if not isinstance(condition, Compound):
        return condition.name == "or" and all(_fails(part, bindings) for part in condition.args)
    return condition.signature == DISTINCT and len({resolved(arg, bindings) for arg in condition.args}) == 1
