"""Checking moves, endings and the statements of a body."""

from typing import Literal

from ..inspection import expressions, facts, repeated
from ..limits import MAX_ARMS, MAX_LOOPS, MAX_RULE_STEPS
from ..syntax import Syntax
from ..tree import (
    Assign,
    Binder,
    Block,
    Branch,
    Const,
    Ending,
    Expr,
    Formula,
    Let,
    Local,
    Loop,
    Read,
    Rule,
    Statement,
    Variable,
)
from ..types import BOOL, INT
from .expressions import Expressions, fitted, never_binds
from .scope import Scope


def check_rule(syntax: Syntax, outer: Scope, checker: Expressions) -> Rule:
    name, written, condition, block = syntax.parts
    scope = outer.inner()
    me, you = Local(checker.players, syntax.at, "me"), Local(checker.players, syntax.at, "you")
    scope.names.update(me=me, you=you)
    loops = _nested(0, written)
    binders = tuple(Binder(b.pattern, checker.as_bag(b.source)) for b in checker.binders(written, scope))
    guard = checker.guard(condition, scope)
    body = _block(block, scope, checker, loops)
    if never_binds(binders):
        binders, guard, body = (), Const(BOOL, syntax.at, False), ()
    _afford(repeated(binders, (facts(guard).steps if guard else 0) + _steps(body)), syntax)
    return Rule(name.text, binders, guard, body, me, you, syntax.at, syntax.lines())


def check_ending(syntax: Syntax, outer: Scope, checker: Expressions) -> Ending:
    scope = outer.inner()
    player = None if syntax.kind == "draw" else _player(syntax.parts[0], scope, checker)
    payoff = checker.expect(syntax.parts[1], scope, INT, "a payoff") if syntax.kind == "payoff" else None
    guard = checker.condition(syntax.parts[-1], scope)
    if payoff and player and player in facts(guard).free:
        hint = f"the game ends for all at once; write payoff({player.name}) = (if c then a else b) if ..."
        raise syntax.parts[-1].error(f"the condition of a payoff may not mention {player.name}", hint)
    _afford(facts(guard).steps + (facts(payoff).steps if payoff else 0), syntax)
    kinds: tuple[Literal["win", "lose", "draw", "payoff"], ...] = ("win", "lose", "draw", "payoff")
    kind = next(kind for kind in kinds if kind == syntax.kind)
    return Ending(kind, player, guard, payoff, syntax.at, syntax.lines())


def check_formula(syntax: Syntax, outer: Scope, checker: Expressions) -> Formula:
    scope = outer.inner()
    player = _player(syntax.parts[0], scope, checker)
    value = checker.check(syntax.parts[1], scope)
    if syntax.kind == "estimate":
        fitted(value, INT, "an estimate", syntax.parts[1])
    _afford(facts(value).steps, syntax)
    return Formula(player, value, syntax.lines())


def _player(name: Syntax, scope: Scope, checker: Expressions) -> Local:
    if name.text in checker.players.members:
        hint = f"use a new name, as in win(p) if p == {name.text} and ..."
        raise name.error(f"this name stands for each player in turn, so it cannot be {name.text}", hint)
    if name.text in ("me", "you", "turn"):
        hint = "use a new name, as in win(p) if p != turn and ...; `turn` is who would move next"
        raise name.error(f"this name stands for each player in turn, so it cannot be {name.text}", hint)
    player = Local(checker.players, name.at, name.text)
    scope.declare(name, player)
    return player


def _block(syntax: Syntax, outer: Scope, checker: Expressions, loops: int) -> Block:
    scope = outer.inner()
    checked = [_statement(part, scope, checker, loops) for part in syntax.parts]
    return tuple(s for s in checked if not (isinstance(s, Loop) and never_binds(s.binders)))


def _statement(syntax: Syntax, scope: Scope, checker: Expressions, loops: int) -> Statement:
    parts = syntax.parts
    if syntax.kind == "let":
        value = checker.check(parts[1], scope)
        return Let(scope.bind(parts[0], value.type), value)
    if syntax.kind == "branch":
        if len(parts) // 2 > MAX_ARMS:
            message = f"this `if` is past the limit of {MAX_ARMS} branches"
            raise parts[0].error(message, "keep the cases in a constant set of pairs")
        arms = [
            (checker.condition(condition, scope), _block(block, scope, checker, loops))
            for condition, block in zip(parts[:-1:2], parts[1::2], strict=True)
        ]
        return Branch(tuple(arms), _block(parts[-1], scope, checker, loops))
    if syntax.kind == "loop":
        inner, loops = scope.inner(), _nested(loops, parts[0])
        return Loop(checker.binders(parts[0], inner), _block(parts[1], inner, checker, loops))
    return (_earn if syntax.kind == "earn" else _assign)(syntax, scope, checker)


def _earn(syntax: Syntax, scope: Scope, checker: Expressions) -> Assign:
    whom, sign, right = syntax.parts
    if sign.text not in ("+=", "-="):
        raise sign.error("a payoff along the way is earned with += or -=", "as in: payoff(me) += 1")
    assert checker.earned
    player = (checker.expect(whom, scope, checker.players, "whoever earns this"),)
    operands = [Read(INT, syntax.at, checker.earned, player), checker.expect(right, scope, INT, "a payoff")]
    return Assign(checker.earned, player, checker.apply(sign.text[0], operands, sign), syntax.at)


def _assign(syntax: Syntax, scope: Scope, checker: Expressions) -> Assign:
    name, written, sign, right = syntax.parts
    variable = scope.find(name)
    if not isinstance(variable, Variable):
        hint = "only `turn` and variables declared with `state` change; `let` gives a new value a new name"
        raise name.error(f"{name.text} cannot be assigned", hint)
    indices = checker.indices(variable, name, written, scope)
    value: Expr = checker.check(right, scope)
    if sign.text != ":=":
        value = checker.apply(sign.text[0], [Read(variable.type, name.at, variable, indices), value], sign)
    return Assign(variable, indices, fitted(value, variable.type, name.text, right), name.at)


def _nested(loops: int, binders: Syntax) -> int:
    if loops + len(binders.parts) > MAX_LOOPS:
        message = f"this is past the limit of {MAX_LOOPS} arguments and loops inside one another"
        raise binders.error(message, "split the move into several")
    return loops + len(binders.parts)


def _steps(block: Block) -> int:
    total = 0
    for statement in block:
        total += sum(facts(expr).steps for expr in expressions(statement))
        if isinstance(statement, Branch):
            total += max(_steps(statement.otherwise), *(_steps(body) for _, body in statement.arms))
        elif isinstance(statement, Loop):
            total += repeated(statement.binders, _steps(statement.body))
    return total


def _afford(steps: int, syntax: Syntax) -> None:
    if steps > MAX_RULE_STEPS:
        message = f"this rule is past the limit of {MAX_RULE_STEPS:,} steps in one position"
        raise syntax.error(message, "run through smaller sets, or fewer of them inside one another")
