"""Prolog terms that have no plain Python form. An atom is a str, and a list is a list."""

from dataclasses import dataclass
from typing import Any

from pysolve.model.moves import quote
from pysolve.model.numbers import digits


@dataclass(frozen=True, init=False)
class Term:
    """A compound term: `Term("split", 7, 1)` is `split(7,1)`."""

    name: str
    args: tuple[Any, ...]

    def __init__(self, name: str, *args: Any) -> None:
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "args", args)

    def __str__(self) -> str:
        return term_text(self)

    def __repr__(self) -> str:
        return f"Term({', '.join(map(repr, (self.name, *self.args)))})"


@dataclass(frozen=True)
class Variable:
    """An unbound variable. Within one answer or query, equal names are the same variable."""

    name: str


class String(str):
    """A Prolog string, as opposed to an atom."""

    __slots__ = ()


class _Punctuation(str):
    __slots__ = ()


def term_text(term: Any) -> str:
    """A term of any depth as text that Prolog reads back."""
    written = []
    pending = [term]
    while pending:
        item = pending.pop()
        if isinstance(item, Term | list):
            pending += reversed(_pieces(item))
        else:
            written.append(_atomic_text(item))
    return "".join(written)


def _pieces(term: Term | list[Any]) -> list[Any]:
    if isinstance(term, list):
        opening, items, closing = "[", tuple(term), "]"
    elif term.name == "-" and len(term.args) == 2 and all(map(_needs_no_brackets, term.args)):
        return [term.args[0], _Punctuation("-"), term.args[1]]
    else:
        opening, items, closing = f"{quote(term.name)}(", term.args, ")"
    separated = [piece for item in items for piece in (_Punctuation(","), item)][1:]
    return [_Punctuation(opening), *separated, _Punctuation(closing)]


def _needs_no_brackets(term: Any) -> bool:
    name = term.name if isinstance(term, Term) else term
    return isinstance(term, list) or str(name).replace("_", "").isalnum()


def _atomic_text(item: Any) -> str:
    match item:
        case _Punctuation():
            return str(item)
        case Variable():
            return item.name
        case String():
            return '"' + quote(f" {item}")[2:-1].replace('"', '\\"') + '"'
        case str():
            return quote(item)
        case int():
            return digits(item)
        case float():
            text = repr(item)
            special = {"inf": "1.0Inf", "-inf": "-1.0Inf", "nan": "1.5NaN"}
            return special.get(text) or (text if "." in text else text.replace("e", ".0e"))
    return f"{digits(item.numerator)}r{digits(item.denominator)}"
