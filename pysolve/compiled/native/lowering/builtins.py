"""The instructions for the functions that the subset provides, and for the few of Python's that it takes."""

import ast
import math
from collections.abc import Callable
from functools import partial
from typing import Any

from .. import subset
from ..subset import Struct, Unsigned, size_of, u64
from ..subset.memory import Type, array_of, element_of, is_a, is_reference, name_of
from ..subset.numbers import Stored
from .builder import (
    Builder,
    Known,
    Operand,
    Refused,
    Value,
    bits_of,
    kind_of,
    llvm_type,
    read_as,
    stored_type,
)
from .operators import compare, unary


def construct(code: Builder, kind: Type, *args: Operand) -> Value:
    """A call of a type: a new struct, or a conversion."""
    if is_a(kind, Struct) and not args:
        return Value(kind, code.zeroed(size_of(kind)))
    if not is_number(kind) or len(args) != 1:
        raise Refused(f"this call of {name_of(kind)} is not in the subset")
    if kind is int and is_a(kind_of(args[0]), Unsigned):
        raise Refused("an unsigned number may not fit an int: use i64(), which wraps")
    value = code.convert(args[0], read_as(kind))
    return code.widened(code.narrowed(value, kind), kind) if is_a(kind, Stored) else value


def is_number(kind: Any) -> bool:
    return kind in (int, bool, float) or is_a(kind, Unsigned) or is_a(kind, Stored)


def _extreme(beats: ast.cmpop, code: Builder, first: Operand, second: Operand, *rest: Operand) -> Value:
    best = code.value(first)
    for operand in (second, *rest):
        other = code.given(operand, best.kind)
        if best.kind is int:
            name = "smax.i64" if isinstance(beats, ast.Gt) else "smin.i64"
            best = Value(int, code.intrinsic("i64", name, best, other))
        else:
            best = code.choose(code.value(compare(code, beats, other, best)), other, best)
    return best


def _absolute(code: Builder, number: Operand) -> Value:
    if kind_of(number) is float:
        return _real("fabs", code, number)
    return _extreme(ast.Gt(), code, code.given(number, int), unary(code, ast.USub(), number))


def _real(name: str, code: Builder, number: Operand) -> Value:
    return Value(float, code.intrinsic("double", f"{name}.f64", code.convert(number, float)))


def _count(name: str, code: Builder, number: Operand) -> Value:
    value = code.value(number) if is_a(kind_of(number), Unsigned) else code.given(number, int)
    llvm, zero_is_defined = llvm_type(value.kind), () if name == "ctpop" else ("i1 false",)
    count = code.intrinsic(llvm, f"{name}.{llvm}", value, *zero_is_defined)
    return Value(int, code.resize(count, bits_of(value.kind), 64, signed=False))


def _fixed(operand: Operand, what: str) -> Any:
    if not isinstance(operand, Known):
        raise Refused(f"{what} must be fixed at compile time")
    return operand.value


def _element_type(operand: Operand) -> Type:
    kind = _fixed(operand, "the type of an element")
    if not (is_number(kind) or is_reference(kind)):
        raise Refused(f"{name_of(kind)} cannot be kept in memory")
    return kind


def _reference(memory: Operand) -> Value:
    if not (isinstance(memory, Value) and is_reference(memory.kind)):
        raise Refused(f"expected an array or a struct, not {name_of(kind_of(memory))}")
    return memory


def _local(code: Builder, element: Operand, count: Operand) -> Value:
    kind, length = _element_type(element), _fixed(count, "the length of a local array")
    if not isinstance(length, int) or length < 0:
        raise Refused(f"{length!r} is not a length")
    return Value(array_of(kind), code.zeroed(length * size_of(kind)))


def _view(code: Builder, element: Operand, memory: Operand) -> Value:
    return Value(array_of(_element_type(element)), _reference(memory).text)


def _prefetch(code: Builder, memory: Operand) -> Known:
    code.intrinsic("void", "prefetch.p0", _reference(memory), "i32 1", "i32 3", "i32 1")
    return Known(None)


def _atom(code: Builder, array: Operand, index: Operand) -> tuple[Type, str]:
    kind = element_of(kind_of(array))
    if not (read_as(kind) is int or kind is u64):
        raise Refused(f"an atomic operation needs an array of integers or u64, not {name_of(kind_of(array))}")
    return kind, code.element(kind, code.value(array), index)


def _atomic_load(code: Builder, array: Operand, index: Operand) -> Value:
    kind, at = _atom(code, array, index)
    found = code.let(f"load atomic {stored_type(kind)}, ptr {at} acquire, align {size_of(kind)}")
    return code.widened(found, kind)


def _atomic_store(code: Builder, array: Operand, index: Operand, value: Operand) -> Known:
    kind, at = _atom(code, array, index)
    code.do(f"store atomic {code.storable(kind, value)}, ptr {at} release, align {size_of(kind)}")
    return Known(None)


def _atomic_update(how: str, code: Builder, array: Operand, index: Operand, value: Operand) -> Value:
    kind, at = _atom(code, array, index)
    return code.widened(code.let(f"atomicrmw {how} ptr {at}, {code.storable(kind, value)} acq_rel"), kind)


def _compare_and_swap(code: Builder, array: Operand, index: Operand, old: Operand, new: Operand) -> Value:
    kind, at = _atom(code, array, index)
    pair = code.let(
        f"cmpxchg ptr {at}, {code.storable(kind, old)}, {code.storable(kind, new)} acq_rel acquire"
    )
    return code.widened(code.let(f"extractvalue {{{stored_type(kind)}, i1}} {pair}, 0"), kind)


# These have no effect, so CPython works out a call with constant arguments.
PURE: dict[Any, Callable[..., Operand] | None] = {
    min: partial(_extreme, ast.Lt()),
    max: partial(_extreme, ast.Gt()),
    abs: _absolute,
    len: None,
    size_of: None,
    math.sqrt: partial(_real, "sqrt"),
    math.exp: partial(_real, "exp"),
    math.log: partial(_real, "log"),
    subset.popcount: partial(_count, "ctpop"),
    subset.leading_zeros: partial(_count, "ctlz"),
    subset.trailing_zeros: partial(_count, "cttz"),
}
BUILTINS: dict[Any, Callable[..., Operand] | None] = {
    **PURE,
    subset.local: _local,
    subset.view: _view,
    subset.prefetch: _prefetch,
    subset.atomic_load: _atomic_load,
    subset.atomic_store: _atomic_store,
    subset.atomic_add: partial(_atomic_update, "add"),
    subset.atomic_or: partial(_atomic_update, "or"),
    subset.atomic_and: partial(_atomic_update, "and"),
    subset.compare_and_swap: _compare_and_swap,
}
