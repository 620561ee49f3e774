"""Operators, with Python's meaning: `//`, `%` and `>>` round down, and a long shift leaves nothing."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from ..subset import Unsigned
from ..subset.memory import Type, is_a, name_of
from .builder import Builder, Known, Operand, Refused, Value, bits_of, kind_of

# In Python, and as the instructions for whole numbers and for floats.
_BINARY: dict[type, tuple[Callable[[Any, Any], Any], str, str]] = {
    ast.Add: (operator.add, "add", "fadd"),
    ast.Sub: (operator.sub, "sub", "fsub"),
    ast.Mult: (operator.mul, "mul", "fmul"),
    ast.Div: (operator.truediv, "", "fdiv"),
    ast.FloorDiv: (operator.floordiv, "div", ""),
    ast.Mod: (operator.mod, "rem", ""),
    ast.Pow: (operator.pow, "", ""),
    ast.BitAnd: (operator.and_, "and", ""),
    ast.BitOr: (operator.or_, "or", ""),
    ast.BitXor: (operator.xor, "xor", ""),
    ast.LShift: (operator.lshift, "shl", ""),
    ast.RShift: (operator.rshift, "shr", ""),
}
_COMPARISONS: dict[type, str] = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}


def folded(function: Callable[..., Any], *args: Any) -> Known:
    try:
        return Known(function(*args))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise Refused(str(error)) from None


def _common(one: Operand, other: Operand) -> Type:
    kinds = {int if kind is bool else kind for kind in (kind_of(one), kind_of(other))}
    kind, *rest = kinds - {int} or kinds
    if rest or not (kind in (int, float) or is_a(kind, Unsigned)):
        raise Refused(f"{name_of(kind_of(one))} and {name_of(kind_of(other))} cannot be combined")
    return kind


def _as(code: Builder, operand: Operand, kind: Type) -> Value:
    return code.given(operand, int) if kind is int else code.convert(operand, kind)


def binary(code: Builder, op: ast.operator, left: Operand, right: Operand) -> Operand:
    if type(op) not in _BINARY:
        raise Refused("this operator is not in the subset")
    python, whole, floating = _BINARY[type(op)]
    if isinstance(left, Known) and isinstance(right, Known):
        return folded(python, left.value, right.value)
    if whole in ("and", "or", "xor") and kind_of(left) is kind_of(right) is bool:
        return Value(bool, code.let(f"{whole} {code.value(left)}, {code.value(right).text}"))
    kind = _common(left, right)
    instruction = floating if kind is float else whole
    if not instruction:
        raise Refused(f"this operator does not take {name_of(kind)}")
    one = _as(code, left, kind)
    if instruction in ("shl", "shr"):
        return _shift(code, instruction, one, right)
    other = _as(code, right, kind)
    if instruction in ("div", "rem"):
        return _divide(code, instruction, one, other)
    return Value(kind, code.let(f"{instruction} {one}, {other.text}"))


def _shift(code: Builder, instruction: str, number: Value, count: Operand) -> Value:
    """LLVM leaves a shift by the width or more undefined."""
    kind, bits, places = number.kind, bits_of(number.kind), code.given(count, int)
    if instruction == "shr":
        instruction = "ashr" if kind is int else "lshr"
    if isinstance(count, Known) and count.value < 0:
        raise Refused("negative shift count")
    shifted = Value(kind, code.let(f"{instruction} {number}, {code.resize(places.text, 64, bits, False)}"))
    if isinstance(count, Known) and count.value < bits:
        return shifted
    beyond = Value(kind, code.let(f"ashr {number}, 63") if instruction == "ashr" else "0")
    return code.choose(Value(bool, code.let(f"icmp ult {places}, {bits}")), shifted, beyond)


def _divide(code: Builder, instruction: str, top: Value, bottom: Value) -> Value:
    if top.kind is int:
        return Value(int, code.floor_divide(top.text, bottom.text, remainder=instruction == "rem"))
    if bits_of(top.kind) > 64:
        # That would call the C compiler's runtime library, which need not be there.
        raise Refused(f"{name_of(top.kind)} is too wide to divide")
    return Value(top.kind, code.let(f"u{instruction} {top}, {bottom.text}"))


def unary(code: Builder, op: ast.unaryop, operand: Operand) -> Operand:
    if isinstance(op, ast.Invert):
        return binary(code, ast.BitXor(), operand, Known(-1))
    return binary(code, ast.Mult(), operand, Known(-1 if isinstance(op, ast.USub) else 1))


def compare(code: Builder, op: ast.cmpop, left: Operand, right: Operand) -> Operand:
    if not (relation := _COMPARISONS.get(type(op))):
        raise Refused("this comparison is not in the subset")
    if isinstance(left, Known) and isinstance(right, Known):
        return folded(getattr(operator, relation), left.value, right.value)
    kind = _common(left, right)
    # CPython compares exact values, which a conversion might change.
    for side in (left, right):
        exact = isinstance(side, Known) and kind(side.value) == side.value
        if kind is not int and kind_of(side) is not kind and not exact:
            raise Refused(f"convert the int to {name_of(kind)} before comparing them")
    if kind is float:
        test = "fcmp une" if relation == "ne" else f"fcmp o{relation}"
    else:
        test = f"icmp {'' if relation in ('eq', 'ne') else 's' if kind is int else 'u'}{relation}"
    return Value(bool, code.let(f"{test} {_as(code, left, kind)}, {_as(code, right, kind).text}"))
