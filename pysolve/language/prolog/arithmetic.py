"""Arithmetic for `is`, with no more brackets than it needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .terms import Term

_SUM, _PRODUCT = 500, 400
_INFIX = {
    "+": ("+", _SUM),
    "-": ("-", _SUM),
    "*": ("*", _PRODUCT),
    "//": ("div", _PRODUCT),
    "%": ("mod", _PRODUCT),
}


@dataclass(frozen=True)
class _Compound:
    text: str
    priority: int


# A number or variable, something to evaluate, or the parts of a vector.
Formula = str | _Compound | list["Formula"]


def is_plain(formula: Formula) -> bool:
    return isinstance(formula, str)


def plain(formula: Formula) -> str:
    assert not isinstance(formula, list)
    return formula if isinstance(formula, str) else formula.text


def combined(op: str, operands: Sequence[Formula]) -> Formula:
    """An operator applied to numbers, or part by part to vectors."""
    if size := max(len(operand) if isinstance(operand, list) else 0 for operand in operands):
        return [combined(op, [o[n] if isinstance(o, list) else o for o in operands]) for n in range(size)]
    if op == "abs":
        return _Compound(f"abs({plain(operands[0])})", 0)
    if op == "neg":
        return _Compound(f"-({plain(operands[0])})", _SUM)
    sign, priority = _INFIX[op]
    return _Compound(
        f"{_operand(operands[0], priority)} {sign} {_operand(operands[1], priority - 1)}", priority
    )


def applied(function: str, operands: Sequence[Formula]) -> Formula:
    """`min` or `max` of any number of operands."""
    if len(operands) == 1:
        return operands[0]
    halves = operands[: len(operands) // 2], operands[len(operands) // 2 :]
    return _Compound(f"{function}({', '.join(plain(applied(function, half)) for half in halves)})", 0)


def each_part(term: Term, formula: Formula) -> Iterator[tuple[Term, Formula]]:
    """The numbers of a formula, each with its place in a term of the same shape."""
    if isinstance(formula, list):
        for place, part in zip(term, formula, strict=True):
            yield from each_part(place, part)
    else:
        yield term, formula


def _operand(formula: Formula, allowed: int) -> str:
    loose = formula.priority > allowed if isinstance(formula, _Compound) else plain(formula).startswith("-")
    return f"({plain(formula)})" if loose else plain(formula)
