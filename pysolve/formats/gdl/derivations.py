"""Derivations from a game description, written as GDL. Every truth in them is the bottom-up model's."""

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat

from pysolve.formats.gdl import logic
from pysolve.formats.gdl.description import Description
from pysolve.formats.gdl.interpreter import Bindings, GdlRules, Ground, Row, grounded, matches
from pysolve.formats.gdl.logic import Compound, Condition, Rule, Signature, Term, Variable
from pysolve.formats.gdl.planning import in_order
from pysolve.model.derivation import MOST_CASES, Reasoner, Step
from pysolve.model.moves import Move, split_terms
from pysolve.model.place import Place
from pysolve.model.rules import Turn

_Support = tuple[Rule, Bindings]


class GdlReasoner(Reasoner):
    """`facts` gives what is true at a place."""

    def __init__(self, game: Description, facts: Callable[[Place], frozenset[Row]]) -> None:
        self._rules, self._facts = GdlRules(game), facts
        self.main = game.source.name

    def move(self, place: Place, move: Move, result: Place | None, room: int) -> list[Step]:
        node, roles = place.node(), self._rules.game.roles
        if isinstance(node, Turn):
            roles, moves = [roles[node.player]], [move]
        else:
            moves = list(map(Move, split_terms(move.strip().removeprefix("[").removesuffix("]"))))
        # Moves are in Prolog's notation. One typed as GDL would look like the move that it is not.
        if len(moves) != len(roles) or any(not each.name or set(each.name) & set("( )") for each in moves):
            return []
        now = self._now(place)
        return [now.step(Compound("legal", (r, _term(m))), {}) for r, m in zip(roles, moves, strict=True)]

    def over(self, place: Place, room: int) -> list[Step]:
        now, points = self._now(place), Variable("?points")
        goals = [Compound("goal", (role, points)) for role in self._rules.game.roles]
        paid = [now.step(goal, next(now.model.extended(goal, {}))) for goal in goals]
        return [now.step(Compound("terminal"), {}), *paid]

    def _now(self, place: Place) -> "_Deriver":
        return _Deriver(self._rules, self._facts(place))


class _Deriver:
    def __init__(self, rules: GdlRules, facts: frozenset[Row]) -> None:
        self._game, self._facts = rules.game, facts
        self.model = rules.model(facts)
        self._supports: dict[tuple[Signature, Row], tuple[int, _Support]] = {}

    def step(self, condition: Condition, bound: Bindings, line: int | None = None) -> Step:
        """`bound` gives all the variables of a condition that holds. `line` is that of its rule."""
        holds = any(True for _ in self.model.extended(condition, bound))
        step = Step(_text(condition, bound), holds, "built_in")
        for sentence, _ in logic.sentences(condition) if line else ():
            self._place(step, sentence)
            break
        if not isinstance(condition, Compound):
            step.kind = "negation" if condition.name == "not" else "every"
            step.expand = lambda own: self._connective(own, condition.name, condition.args, bound)
        elif condition.signature not in logic.BUILT_IN:
            step.kind, step.key = "rule", (step.goal, self._facts)
            if holds:
                self._proved(step, *self._support(condition, bound))
            else:
                step.expand = lambda own: self._refuted(own, condition, bound)
        return step

    def _connective(self, step: Step, name: str, parts: Sequence[Condition], bound: Bindings) -> None:
        if name == "or" and step.holds:
            true = (part for part in parts if self.model.solutions([part], bound))
            parts = [min(true, key=lambda part: self._rank(part, bound))]
        step.steps = [self.step(part, bound, step.line) for part in parts]

    def _proved(self, step: Step, rule: Rule, bound: Bindings) -> None:
        self._place(step, rule)
        step.bindings = {variable.name: _ground_text(value) for variable, value in bound.items()}
        if rule.body:
            step.expand = lambda own: own.steps.extend(self.step(each, bound, own.line) for each in rule.body)

    def _refuted(self, step: Step, sentence: Compound, outer: Bindings) -> None:
        rules = self._game.relations.get(sentence.signature, [])
        ends = [end for rule in rules for end in self._dead_ends(rule, sentence, outer)]
        if not ends:
            step.kind, step.reason = "no_match", "no rule or fact matches it"
        elif len(ends) == 1:
            ends[0].below()
            vars(step).update(vars(ends[0]), key=step.key)
        else:
            step.kind, step.steps, step.omitted = "clauses", ends[:MOST_CASES], len(ends[MOST_CASES:])

    def _dead_ends(self, rule: Rule, sentence: Compound, outer: Bindings) -> Iterator[Step]:
        """The bindings that get furthest in a rule, each with the condition that stops it."""
        given: Bindings = {}
        for wanted, asked in zip(rule.head.args, sentence.args, strict=True):
            if logic.variables(asked).keys() <= outer.keys() and not matches(
                wanted, grounded(asked, outer), given
            ):
                return
        body, found = self._body(rule, given), [given]
        for reached, condition in enumerate(body):
            if further := [more for each in found for more in self.model.extended(condition, each)]:
                found = further
                continue
            for bound in sorted(found, key=repr):
                step = Step(_text(rule.head, bound), False)
                self._proved(step, Rule(rule.head, tuple(body[: reached + 1]), rule.offset), bound)
                yield step
            return

    def _support(self, sentence: Compound, bound: Bindings) -> _Support:
        relation, row = sentence.signature, tuple(grounded(arg, bound) for arg in sentence.args)
        if self._game.is_recursive(relation):
            if (relation, row) not in self._supports:
                self._order(self._game.group_of(relation))
            return self._supports[relation, row][1]
        for rule in self._game.relations[relation]:
            given: Bindings = {}
            if all(map(matches, rule.head.args, row, repeat(given))):
                body = self._body(rule, given)
                if found := self.model.solutions(body, given):
                    return rule, min(found, key=repr)
        raise AssertionError(f"{_text(sentence, bound)} is in the model, but no rule gives it")

    def _order(self, group: Sequence[Signature]) -> None:
        """Support each fact of a recursion by earlier ones, so that none rests on itself."""
        rules = [rule for relation in group for rule in self._game.relations[relation]]
        waiting = [
            (rule, bound)
            for rule in rules
            for bound in sorted(self.model.solutions(self._body(rule, {}), {}), key=repr)
        ]
        rank = 0
        ready: dict[tuple[Signature, Row], tuple[int, _Support]]
        while waiting:
            rank, ready = rank + 1, {}
            for rule, bound in waiting:
                if all(self._rank(each, bound, group) < rank for each in rule.body):
                    ready.setdefault(_fact(rule.head, bound), (rank, (rule, bound)))
            self._supports |= ready
            waiting = [each for each in waiting if _fact(each[0].head, each[1]) not in self._supports]

    def _rank(self, condition: Condition, bound: Bindings, group: Sequence[Signature] | None = None) -> float:
        """The round of `_order` that a true condition has to wait for."""
        if isinstance(condition, Compound):
            if group is not None and condition.signature not in group:
                return 0
            unknown = float("inf") if group else 0
            return self._supports.get(_fact(condition, bound), (unknown,))[0]
        true = [
            self._rank(part, bound, group) for part in condition.args if self.model.solutions([part], bound)
        ]
        return (min if condition.name == "or" else max)(true, default=0)

    def _body(self, rule: Rule, given: Bindings) -> list[Condition]:
        return [each for each, _ in in_order(self._game, rule, given.keys())]

    def _place(self, step: Step, item: Rule | Compound) -> None:
        step.file, step.line = self._game.source.name, self._game.place(item).line


def ground_of(move: "Move | int") -> Ground:
    """A term in Prolog's notation, as the model holds it."""
    if isinstance(move, int):
        return str(move)
    name = "." if move.name == "(.)" else move.name
    return (name, *map(ground_of, move.args)) if move.args else name


def _term(move: "Move | int") -> Term:
    if isinstance(move, int):
        return Compound(str(move))
    return Compound("." if move.name == "(.)" else move.name, tuple(map(_term, move.args)))


def _fact(sentence: Compound, bound: Bindings) -> tuple[Signature, Row]:
    return sentence.signature, tuple(grounded(arg, bound) for arg in sentence.args)


def _text(item: Term | Condition, bound: Bindings) -> str:
    if isinstance(item, Variable):
        return _ground_text(bound[item]) if item in bound else item.name
    # After a space comes the number of a part into which stratification split the relation.
    name = item.name.partition(" ")[0]
    return f"({' '.join([name, *(_text(arg, bound) for arg in item.args)])})" if item.args else name


def _ground_text(ground: Ground) -> str:
    return ground if isinstance(ground, str) else f"({' '.join(map(_ground_text, ground))})"
