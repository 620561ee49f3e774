"""Checking `show` lines."""

from collections.abc import Sequence
from dataclasses import replace

from ..inspection import bound
from ..limits import MAX_BOARD_SIDE
from ..syntax import Syntax
from ..tree import Binder, Const, Picture, Rule
from ..types import POINT, SetType
from .expressions import Expressions
from .scope import Scope


def check_picture(syntax: Syntax, outer: Scope, checker: Expressions) -> Picture:
    pattern, written, parts = syntax.parts
    board = checker.expect(written, outer, SetType(POINT), "a board")
    points = checker.constants.value(board, "a board")
    if not points or any(max(side) - min(side) >= MAX_BOARD_SIDE for side in zip(*points, strict=True)):
        raise written.error(f"a board has from 1 to {MAX_BOARD_SIDE} cells a side", "show a part of it")
    scope = outer.inner()
    cells = Binder(scope.bind(pattern, POINT), Const(SetType(POINT), written.at, points))
    return Picture(cells, tuple(checker.check(part, scope) for part in parts.parts), syntax.lines())


def with_notation(syntax: Syntax, rules: Sequence[Rule], outer: Scope, checker: Expressions) -> list[Rule]:
    """The rules, with a notation for those that the line names."""
    kind, name, parts = syntax.parts
    if all(rule.name != name.text for rule in rules):
        raise name.error(
            f"there is no {kind.parts[0].text} {name.text} above", "put this line below its rule"
        )

    def shown(rule: Rule) -> Rule:
        if rule.notation:
            raise name.error(f"{name.text} has a `show` line already", "keep one of them")
        scope = outer.inner()
        arguments = (local for binder in rule.binders for local in bound(binder.pattern))
        scope.names.update(
            {local.name: local for local in (rule.me, rule.you, *arguments) if local.name != "_"}
        )
        notation = tuple(checker.check(part, scope) for part in parts.parts)
        return replace(rule, notation=notation, text=f"{rule.text}\n{syntax.lines()}")

    def is_idle(rule: Rule) -> bool:
        return isinstance(rule.guard, Const) and not rule.guard.value and not rule.binders

    return [shown(rule) if rule.name == name.text and not is_idle(rule) else rule for rule in rules]
