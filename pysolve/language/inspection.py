"""Questions about the typed tree that the checker and the back ends share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import assert_never
from weakref import WeakKeyDictionary

from .tree import (
    Assign,
    Binder,
    Block,
    Branch,
    Call,
    Const,
    Each,
    Expr,
    Let,
    Local,
    Loop,
    Op,
    Pattern,
    Read,
    Statement,
    Variable,
)
from .types import BagType


@dataclass(frozen=True)
class Facts:
    """What is known of an expression without running it, counting the defs that it calls."""

    # The locals that it uses and does not bind.
    free: frozenset[Local]
    reads: frozenset[Variable]
    can_fail: bool
    depth: int
    # Operations to evaluate it, taking a set that is not constant to have one element.
    steps: int


_known: WeakKeyDictionary[Expr, Facts] = WeakKeyDictionary()
_CONSTANT = Facts(frozenset(), frozenset(), can_fail=False, depth=0, steps=1)


def facts(expr: Expr) -> Facts:
    if isinstance(expr, Const):
        return _CONSTANT
    if isinstance(expr, Local):
        return Facts(frozenset({expr}), frozenset(), can_fail=False, depth=0, steps=1)
    if expr not in _known:
        _known[expr] = _find_facts(expr)
    return _known[expr]


def _find_facts(expr: Expr) -> Facts:
    inner = [facts(child) for child in children(expr)]
    free = frozenset().union(*(part.free for part in inner))
    steps = 1 + sum(part.steps for part in inner)
    if isinstance(expr, Call):
        inner.append(facts(expr.function.body))
        steps += inner[-1].steps
    if isinstance(expr, Each):
        free -= {local for binder in expr.binders for local in bound(binder.pattern)}
        steps = repeated(expr.binders, 1 + sum(part.steps for part in inner[len(expr.binders) :]))
    reads = frozenset({expr.variable} if isinstance(expr, Read) else ()).union(*(p.reads for p in inner))
    can_fail = fails_itself(expr) or any(part.can_fail for part in inner)
    return Facts(free, reads, can_fail, 1 + max((part.depth for part in inner), default=0), steps)


def children(expr: Expr) -> tuple[Expr, ...]:
    """The expressions directly inside one. The body of a def is not inside its calls."""
    match expr:
        case Read():
            return expr.indices
        case Op():
            return expr.operands
        case Call():
            return expr.arguments
        case Each():
            sources = (binder.source for binder in expr.binders)
            return (*sources, *([expr.guard] if expr.guard else []), expr.element)
        case Const() | Local():
            return ()
        case _:
            assert_never(expr)


def fails_itself(expr: Expr) -> bool:
    """Whether this very node may be an error, once its children have values."""
    match expr:
        case Read(variable=variable, indices=indices):
            return not all_in_range(variable, indices)
        case Op(op="//" | "%", operands=(_, divisor)):
            return not (isinstance(divisor, Const) and divisor.value)
        case Op(op="*", operands=factors):
            return not any(isinstance(factor, Const) for factor in factors)
        case Op(op="min" | "max", operands=(Op(op="bag" | "set", operands=elements),)):
            return not elements
        case Op(op=op):
            partial = op in ("..", "grid", "min", "max", "**", "lookup", "item", "slice")
            return partial or (op == "-" and isinstance(expr.type, BagType))
        case Const() | Local() | Each() | Call():
            return False


def all_in_range(variable: Variable, indices: Sequence[Expr]) -> bool:
    return all(
        axis.is_whole_type or (isinstance(index, Const) and index.value in axis.members)
        for axis, index in zip(variable.axes, indices, strict=True)
    )


def bound(pattern: Pattern) -> list[Local]:
    return [pattern] if isinstance(pattern, Local) else [local for part in pattern for local in bound(part)]


def repeated(binders: Sequence[Binder], steps: int) -> int:
    """The steps to do something for each binding."""
    for binder in reversed(binders):
        times = len(binder.source.value) if isinstance(binder.source, Const) else 1
        steps = facts(binder.source).steps + times * steps
    return steps


def statements(block: Block) -> Iterator[Statement]:
    """Every statement of a block, at any depth."""
    for statement in block:
        yield statement
        if isinstance(statement, Branch):
            for inner in (*(body for _, body in statement.arms), statement.otherwise):
                yield from statements(inner)
        elif isinstance(statement, Loop):
            yield from statements(statement.body)
        elif not isinstance(statement, Assign | Let):
            assert_never(statement)


def expressions(statement: Statement) -> list[Expr]:
    """The expressions of one statement, without those of the blocks inside it."""
    match statement:
        case Assign():
            return [*statement.indices, statement.value]
        case Let():
            return [statement.value]
        case Branch():
            return [condition for condition, _ in statement.arms]
        case Loop():
            return [binder.source for binder in statement.binders]
        case _:
            assert_never(statement)


def assigned(block: Block) -> list[Variable]:
    return in_order(s.variable for s in statements(block) if isinstance(s, Assign))


def in_order(variables: Iterable[Variable]) -> list[Variable]:
    """Each once, as declared."""
    return sorted(set(variables), key=lambda variable: variable.at.line)


def as_written(locals_: Iterable[Local]) -> list[Local]:
    return sorted(locals_, key=lambda local: (local.at.line, local.at.column, local.name))


def schedule(binders: Sequence[Binder], guard: Expr | None) -> list[Binder | Expr]:
    """The binders and the guard's conjuncts, each test as early as it can be without hiding an error."""
    steps: list[Binder | Expr] = list(binders)
    tests = guard.operands if isinstance(guard, Op) and guard.op == "and" else (guard,) if guard else ()
    earliest = 0
    for test in tests:
        place = len(steps)
        while place > earliest and _may_precede(test, steps[place - 1]):
            place -= 1
        steps.insert(place, test)
        earliest = place + 1
    return steps


def _may_precede(test: Expr, step: Binder | Expr) -> bool:
    if not isinstance(step, Binder) or facts(test).can_fail or facts(step.source).can_fail:
        return False
    return facts(test).free.isdisjoint(bound(step.pattern))


def order_matters(each: Each) -> bool:
    """Whether the bindings must be taken ascending: for a list, or if stopping early might skip an error."""
    if each.kind == "list":
        return True
    return each.kind in ("any", "all") and any(facts(child).can_fail for child in children(each)[1:])
