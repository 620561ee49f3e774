"""Numbers of a fixed width."""

import ctypes
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, SupportsIndex, TypeVar

U = TypeVar("U", bound="Unsigned")


def _wrapping(operation: Callable[[int, int], int], swap: bool = False) -> Callable[[U, U | int], U]:
    def method(self: U, other: U | int) -> U:
        one, two = self._value, type(self)(other)._value
        return type(self)(operation(two, one) if swap else operation(one, two))

    return method


def _comparing(operation: Callable[[int, int], bool]) -> Callable[[U, U | int], bool]:
    return lambda self, other: operation(self._value, operator.index(other))


class Unsigned:
    """A whole number whose arithmetic wraps. A subclass sets `bits`, to a multiple of 64."""

    __slots__ = ("_value",)
    bits: ClassVar[int]

    def __init_subclass__(cls) -> None:
        if cls.bits <= 0 or cls.bits % 64:
            raise TypeError(f"the bits of {cls.__name__} must be a multiple of 64, not {cls.bits}")

    def __init__(self, value: SupportsIndex) -> None:
        self._value: int = operator.index(value) % (1 << self.bits)

    __add__ = __radd__ = _wrapping(operator.add)
    __mul__ = __rmul__ = _wrapping(operator.mul)
    __and__ = __rand__ = _wrapping(operator.and_)
    __or__ = __ror__ = _wrapping(operator.or_)
    __xor__ = __rxor__ = _wrapping(operator.xor)
    __sub__, __rsub__ = _wrapping(operator.sub), _wrapping(operator.sub, swap=True)
    __mod__, __rmod__ = _wrapping(operator.mod), _wrapping(operator.mod, swap=True)
    __floordiv__, __rfloordiv__ = _wrapping(operator.floordiv), _wrapping(operator.floordiv, swap=True)
    __lt__, __le__ = _comparing(operator.lt), _comparing(operator.le)
    __gt__, __ge__ = _comparing(operator.gt), _comparing(operator.ge)

    def __lshift__(self: U, places: int) -> U:
        return type(self)(self._value << min(places, self.bits))

    def __rshift__(self: U, places: int) -> U:
        return type(self)(self._value >> places)

    def __neg__(self: U) -> U:
        return type(self)(-self._value)

    def __invert__(self: U) -> U:
        return type(self)(~self._value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Unsigned | int) and self._value == operator.index(other)

    def __hash__(self) -> int:
        return hash(self._value)

    def __bool__(self) -> bool:
        return self._value != 0

    def __index__(self) -> int:
        return self._value

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._value:#x})"


class u64(Unsigned):
    bits = 64


class Stored:
    """How an `int` or a `float` is kept in memory. A call gives what would be read back."""

    ctype: ClassVar[Any]

    def __new__(cls, value: Any) -> Any:
        return cls.ctype(float(value) if cls.ctype is ctypes.c_float else int(value)).value


if TYPE_CHECKING:
    i8 = int
    u8 = int
    i16 = int
    u16 = int
    i32 = int
    u32 = int
    i64 = int
    f32 = float
else:

    def _stored(name, ctype):
        return type(name, (Stored,), {"ctype": ctype})

    i8, u8 = _stored("i8", ctypes.c_int8), _stored("u8", ctypes.c_uint8)
    i16, u16 = _stored("i16", ctypes.c_int16), _stored("u16", ctypes.c_uint16)
    i32, u32 = _stored("i32", ctypes.c_int32), _stored("u32", ctypes.c_uint32)
    i64, f32 = _stored("i64", ctypes.c_int64), _stored("f32", ctypes.c_float)


def _pattern(number: int | Unsigned) -> tuple[int, int]:
    """The bits, in two's complement, and how many there are."""
    wide = number if isinstance(number, Unsigned) else u64(number)
    return int(wide), wide.bits


def popcount(number: int | Unsigned) -> int:
    return _pattern(number)[0].bit_count()


def leading_zeros(number: int | Unsigned) -> int:
    pattern, bits = _pattern(number)
    return bits - pattern.bit_length()


def trailing_zeros(number: int | Unsigned) -> int:
    pattern, bits = _pattern(number)
    return (pattern & -pattern).bit_length() - 1 if pattern else bits
