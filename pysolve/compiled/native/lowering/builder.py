"""Typed values, and the instructions that convert, load and store them."""

import ctypes
import struct
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..formulas import Instructions
from ..subset import Struct, Unsigned, f32, size_of
from ..subset.memory import Type, ctype_of, is_a, is_reference, name_of, parts_of
from ..subset.numbers import Stored

_REGISTERS = {int: "i64", bool: "i1", float: "double", None: "void"}


class Refused(Exception):
    """The text is outside the subset. Whoever knows the line adds it."""


@dataclass(frozen=True)
class Value:
    kind: Type
    text: str

    def __str__(self) -> str:
        return f"{llvm_type(self.kind)} {self.text}"


@dataclass(frozen=True)
class Known:
    """Any Python object that is fixed at compile time."""

    value: Any


Operand = Value | Known


@lru_cache(maxsize=256)
def llvm_type(kind: Type) -> str:
    if kind in _REGISTERS:
        return _REGISTERS[kind]
    if is_a(kind, Unsigned):
        return f"i{kind.bits}"
    if is_reference(kind):
        return "ptr"
    if parts := parts_of(kind, tuple):
        return f"{{{', '.join(map(llvm_type, parts))}}}"
    if is_a(kind, Stored):
        raise Refused(f"{name_of(kind)} is only for memory: use {name_of(read_as(kind))} here")
    raise Refused(f"{name_of(kind)} is not a type of the subset")


def read_as(kind: Type) -> Type:
    return float if kind is f32 else int if is_a(kind, Stored) else kind


def stored_type(kind: Type) -> str:
    if kind is f32:
        return "float"
    return f"i{8 * size_of(kind)}" if kind is bool or is_a(kind, Stored) else llvm_type(kind)


def bits_of(kind: Type) -> int:
    return int(llvm_type(kind)[1:])


def kind_of(operand: Operand) -> Type:
    if isinstance(operand, Value):
        return operand.kind
    value = operand.value
    if isinstance(value, tuple):
        return tuple_of([kind_of(Known(part)) for part in value])
    if isinstance(value, bool | Unsigned):
        return type(value)
    if isinstance(value, int | float):
        return int if isinstance(value, int) else float
    raise Refused(f"{name_of(value)} is not a value of the subset")


def tuple_of(kinds: list[Type]) -> Type:
    return tuple.__class_getitem__(tuple(kinds))


def _alignment(kind: Type) -> int:
    return 8 if is_reference(kind) else min(8, size_of(kind))


class Builder(Instructions):
    """One function's body. Its declarations, which go outside it, are gathered in a shared dict."""

    def __init__(self, declarations: dict[str, str]) -> None:
        super().__init__()
        self.declarations = declarations
        self.allocas: list[str] = []

    def alloca(self, llvm: str) -> str:
        name = f"%{self.fresh()}"
        self.allocas.append(f"  {name} = alloca {llvm}, align 8")
        return name

    def intrinsic(self, result: str, name: str, *args: object) -> str:
        types = ", ".join(str(arg).split()[0] for arg in args)
        self.declarations[name] = f"declare {result} @llvm.{name}({types})"
        return self.call(result, f"@llvm.{name}", *args)

    def call(self, result: str, symbol: str, *args: object) -> str:
        instruction = f"call {result} {symbol}({', '.join(map(str, args))})"
        if result != "void":
            return self.let(instruction)
        self.do(instruction)
        return ""

    def value(self, operand: Operand) -> Value:
        if isinstance(operand, Value):
            return operand
        kind, value = kind_of(operand), operand.value
        if isinstance(value, tuple):
            return Value(kind, f"{{{', '.join(str(self.value(Known(part))) for part in value)}}}")
        if kind is float:
            return Value(kind, f"0x{struct.pack('>d', value).hex()}")
        if kind is int and not -(2**63) <= value < 2**63:
            raise Refused(f"{value} does not fit an int, which has 64 bits and a sign")
        return Value(kind, str(int(value)))

    def given(self, operand: Operand, kind: Type) -> Value:
        """For a variable, an argument or a result. CPython would convert nothing, so little is allowed."""
        found = kind_of(operand)
        if found == kind or (is_a(kind, Struct) and is_a(found, kind)):
            return Value(kind, self.value(operand).text)
        if (found, kind) == (bool, int) or ((found, kind) == (int, float) and isinstance(operand, Known)):
            return self.convert(operand, kind)
        raise Refused(f"expected {name_of(kind)}, not {name_of(found)}")

    def convert(self, operand: Operand, kind: Type) -> Value:
        """Between numbers. Whole ones wrap, and a float is rounded towards zero."""
        found = kind_of(operand)
        if found not in (int, bool, float) and not is_a(found, Unsigned):
            raise Refused(f"expected a number, not {name_of(found)}")
        if found is float and is_a(kind, Unsigned):
            raise Refused(f"a float must become an int before it can become {name_of(kind)}")
        if isinstance(operand, Known):
            return self.value(
                Known(ctypes.c_int64(int(operand.value)).value if kind is int else kind(operand.value))
            )
        if found is kind:
            return operand
        if kind is bool:
            test = f"fcmp une {operand}, 0.0" if found is float else f"icmp ne {operand}, 0"
            return Value(bool, self.let(test))
        if found is float:
            return Value(int, self.intrinsic("i64", "fptosi.sat.i64.f64", operand))
        if kind is float:
            if bits_of(found) > 64:
                raise Refused(f"{name_of(found)} is too wide to become a float")
            return Value(float, self.let(f"{'s' if found is int else 'u'}itofp {operand} to double"))
        return Value(kind, self.resize(operand.text, bits_of(found), bits_of(kind), signed=found is int))

    def resize(self, text: str, bits: int, wanted: int, signed: bool) -> str:
        how = "trunc" if wanted < bits else "sext" if signed else "zext"
        return text if bits == wanted else self.let(f"{how} i{bits} {text} to i{wanted}")

    def narrowed(self, value: Value, kind: Type) -> str:
        """As memory of this kind holds it."""
        if kind is f32:
            return self.let(f"fptrunc {value} to float")
        if kind is bool or is_a(kind, Stored):
            return self.resize(value.text, bits_of(value.kind), 8 * size_of(kind), signed=False)
        return value.text

    def widened(self, text: str, kind: Type) -> Value:
        if kind is f32:
            text = self.let(f"fpext float {text} to double")
        elif kind is bool:
            text = self.let(f"icmp ne i8 {text}, 0")
        elif is_a(kind, Stored):
            text = self.resize(text, 8 * size_of(kind), 64, signed=ctype_of(kind)(-1).value < 0)
        return Value(read_as(kind), text)

    def load(self, kind: Type, address: str) -> Value:
        return self.widened(
            self.let(f"load {stored_type(kind)}, ptr {address}, align {_alignment(kind)}"), kind
        )

    def storable(self, kind: Type, operand: Operand) -> str:
        """Memory converts under CPython too, so an int may go into a float or an unsigned number."""
        converts = kind_of(operand) is int and (read_as(kind) is float or is_a(kind, Unsigned))
        value = (self.convert if converts else self.given)(operand, read_as(kind))
        return f"{stored_type(kind)} {self.narrowed(value, kind)}"

    def store(self, kind: Type, address: str, operand: Operand) -> None:
        self.do(f"store {self.storable(kind, operand)}, ptr {address}, align {_alignment(kind)}")

    def element(self, kind: Type, array: Value, index: Operand) -> str:
        if kind_of(index) is float:
            raise Refused("an index must be a whole number")
        return self.let(f"getelementptr [{size_of(kind)} x i8], {array}, {self.convert(index, int)}")

    def offset(self, address: str, offset: int) -> str:
        return self.let(f"getelementptr i8, ptr {address}, i64 {offset}") if offset else address

    def zeroed(self, size: int) -> str:
        address = self.alloca(f"[{size} x i8]")
        self.intrinsic("void", "memset.p0.i64", f"ptr align 8 {address}", "i8 0", f"i64 {size}", "i1 false")
        return address

    def choose(self, test: Value, one: Value, other: Value) -> Value:
        return Value(one.kind, self.let(f"select {test}, {one}, {other}"))
