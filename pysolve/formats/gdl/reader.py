"""From a file to safe rules, in which `or` only ever tests variables that have their values."""

from collections.abc import Iterator

from pysolve.formats.gdl.expressions import Expression, parse_expressions
from pysolve.formats.gdl.logic import (
    BUILT_IN,
    Compound,
    Condition,
    Connective,
    Rule,
    Term,
    Variable,
    binds,
    sentences,
    variables,
)
from pysolve.model.errors import InputError
from pysolve.model.limits import budget
from pysolve.model.source import Source

MAX_NESTING = 100
MAX_CONDITIONS = 1_000
MAX_CASES = 4_096
MAX_ARGUMENTS = 1_000
_ARITIES = {"not": 1} | dict(BUILT_IN)


def read_rules(source: Source) -> list[Rule]:
    reader = _Reader(source)
    return [rule for expression in parse_expressions(source) for rule in reader.rules(expression)]


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source

    def rules(self, expression: Expression) -> Iterator[Rule]:
        parts: tuple[Expression, ...] = (expression,)
        if expression.items and expression.items[0].word == "<=":
            parts = expression.items[1:]
            if not parts:
                raise self._error("this rule has no head", expression.offset)
        head = self._condition(parts[0], 0)
        if isinstance(head, Connective) or head.signature in BUILT_IN:
            hint = "`init` gives the first state, and `next` the later ones" if head.name == "true" else None
            raise self._error(f"`{head.name}` may only be used in a rule's body", parts[0].offset, hint)
        body = _conjoined(*(self._condition(part, 0) for part in parts[1:]))
        if sum(1 for _ in sentences(*body)) > MAX_CONDITIONS:
            raise self._error(
                f"this rule is past the limit of {MAX_CONDITIONS:,} conditions", expression.offset
            )
        for count, case in enumerate(_cases(body)):
            if count == MAX_CASES:
                message = f"the `or`s of this rule are past the limit of {MAX_CASES:,} combinations"
                raise self._error(message, expression.offset, "give some of them a relation of their own")
            budget().tick(0)
            rule = Rule(head, case, expression.offset)
            self._check_safety(rule)
            yield rule

    def _check_safety(self, rule: Rule) -> None:
        bound = variables(*filter(binds, rule.body))
        for variable in variables(rule.head, *rule.body):
            if variable not in bound:
                message = f"this rule is unsafe: nothing gives {variable.name} its values"
                hint = "each variable must also be in a condition that is not under `not` or `distinct`"
                raise self._error(message, rule.offset, hint)

    def _condition(self, expression: Expression, depth: int) -> Condition:
        name, args = self._split(expression, depth)
        if len(args) != _ARITIES.get(name, len(args)):
            wanted = "one argument" if _ARITIES[name] == 1 else "two arguments"
            raise self._error(f"`{name}` takes {wanted}, not {len(args)}", expression.offset)
        if name in ("not", "and", "or"):
            parts = tuple(self._condition(arg, depth + 1) for arg in args)
            return Connective("not" if name == "not" else "and" if name == "and" else "or", parts)
        if name == "<=":
            hint = "check the brackets of the rule before it"
            raise self._error(
                "`<=` must open a rule, and a rule cannot be inside another", expression.offset, hint
            )
        return Compound(name, tuple(self._term(arg, depth + 1) for arg in args), expression.offset)

    def _term(self, expression: Expression, depth: int) -> Term:
        if expression.word and expression.word.startswith("?"):
            return Variable(expression.word)
        name, args = self._split(expression, depth)
        return Compound(name, tuple(self._term(arg, depth + 1) for arg in args), expression.offset)

    def _split(self, expression: Expression, depth: int) -> tuple[str, tuple[Expression, ...]]:
        if depth > MAX_NESTING:
            raise self._error(f"this is past the nesting limit of {MAX_NESTING} levels", expression.offset)
        name = (expression.items[0] if expression.items else expression).word
        if name is None:
            raise self._error("expected a name after this bracket", expression.offset)
        if name.startswith("?"):
            raise self._error(f"the variable {name} cannot name a relation or a function", expression.offset)
        if len(expression.items) - 1 > MAX_ARGUMENTS and name not in ("and", "or"):
            raise self._error(f"`{name}` is past the limit of {MAX_ARGUMENTS:,} arguments", expression.offset)
        return name, expression.items[1:]

    def _error(self, message: str, offset: int, hint: str | None = None) -> InputError:
        return InputError(message, self._source.at_offset(offset), hint)


def _conjoined(*conditions: Condition) -> tuple[Condition, ...]:
    flat: list[Condition] = []
    for condition in conditions:
        if isinstance(condition, Connective) and condition.name == "and":
            flat += _conjoined(*condition.args)
        else:
            flat.append(condition)
    return tuple(flat)


def _cases(body: tuple[Condition, ...]) -> Iterator[tuple[Condition, ...]]:
    """One body for each branch of every `or` that has variables to bind."""
    pending = [body]
    while pending:
        body = pending.pop()
        bound = variables(*filter(binds, body)).keys()
        for place, condition in enumerate(body):
            if (
                isinstance(condition, Connective)
                and condition.name == "or"
                and variables(condition).keys() - bound
            ):
                before, after = body[:place], body[place + 1 :]
                pending += [(*before, *_conjoined(branch), *after) for branch in reversed(condition.args)]
                break
        else:
            yield body
