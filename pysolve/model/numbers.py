"""Exact numbers, and how values are written."""

import math
from collections.abc import Mapping, Sequence
from decimal import Context, Decimal
from fractions import Fraction

Exact = int | Fraction
# A float is an infinity under a depth limit, or the rounded form of an approximate value.
Value = int | Fraction | float

DECIMALS = 12
MAX_ERROR = Fraction(1, 10**10)


def simplest(number: Exact) -> Exact:
    """A whole fraction as an int."""
    return number.numerator if number.denominator == 1 else number


def exact(number: object) -> Exact:
    """A user's number without rounding: 0.1 is 1/10, and the float 1 / 6 is 1/6."""
    if isinstance(number, int | Fraction) and not isinstance(number, bool):
        return simplest(number)
    if isinstance(number, Decimal) and number.is_finite():
        return simplest(Fraction(number))
    if isinstance(number, float) and math.isfinite(number):
        if float(f"{number:.15g}") != number:
            nearby = Fraction(number).limit_denominator(10**7)
            if float(nearby) == number:
                return simplest(nearby)
        return simplest(Fraction(str(number)))
    raise ValueError(f"{number!r} is not a finite number")


def digits(number: int) -> str:
    """An integer of any size in base ten; `str` refuses more than 4,300 digits."""
    return str(number) if number.bit_length() < 10_000 else format(Decimal(number), "f")


def show_value(value: Value) -> str:
    """`0`, `-1/18`, `inf`, or a float with twelve decimals."""
    if isinstance(value, float):
        return str(value) if math.isinf(value) else show_decimal(Fraction(value))
    if value.denominator == 1:
        return digits(value.numerator)
    return f"{digits(value.numerator)}/{digits(value.denominator)}"


def show_estimate(value: Value) -> str:
    """For people: a fraction so long that it can only come from floats is rounded to twelve figures."""
    if isinstance(value, Fraction) and value.denominator > 10**9:
        return f"{(Decimal(value.numerator) / value.denominator).normalize(Context(prec=DECIMALS)):f}"
    return show_value(value)


def show_decimal(value: Exact) -> str:
    """The nearest number with twelve decimals."""
    scaled = round(value * 10**DECIMALS)
    whole, rest = divmod(abs(scaled), 10**DECIMALS)
    return f"{'-' if scaled < 0 else ''}{digits(whole)}.{rest:0{DECIMALS}}"


def counted(count: int, noun: str) -> str:
    """`1 move`, or `1,200 moves`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def fraction_to_json(number: Fraction) -> dict[str, list[str]]:
    """As our processes send it: in hexadecimal, where `int` reads any number of digits."""
    return {"/": [f"{number.numerator:x}", f"{number.denominator:x}"]}


def fraction_from_json(pairs: Mapping[str, Sequence[str]]) -> Fraction:
    top, bottom = pairs["/"]
    return Fraction(int(top, 16), int(bottom, 16))
