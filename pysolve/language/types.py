"""The types of the language, and the Python values that stand for them.

IntType    int                 TupleType  tuple of the parts
BoolType   bool                SetType    frozenset
EnumType   int, counted from   BagType    tuple of the elements, ascending, with repeats
           0 as declared       ListType   tuple of the items, in their own order
"""

from dataclasses import dataclass
from typing import Any

Value = Any


@dataclass(frozen=True)
class IntType:
    pass


@dataclass(frozen=True)
class BoolType:
    pass


@dataclass(frozen=True)
class NoType:
    """Has no values, so it fits anywhere: the element of `{}`, or the result of `min({})`."""


@dataclass(frozen=True)
class EnumType:
    """A declared enum, or `Player`."""

    name: str
    members: tuple[str, ...]


@dataclass(frozen=True)
class TextType(EnumType):
    """Text is an enum of all that a game's files have in quotes, in alphabetical order."""


@dataclass(frozen=True)
class TupleType:
    parts: "tuple[Type, ...]"


@dataclass(frozen=True)
class SetType:
    element: "Type"


@dataclass(frozen=True)
class BagType:
    element: "Type"


@dataclass(frozen=True)
class ListType:
    element: "Type"


Collection = SetType | BagType | ListType
Type = IntType | BoolType | NoType | EnumType | TupleType | Collection
INT, BOOL, NOTHING = IntType(), BoolType(), NoType()
POINT = TupleType((INT, INT))


def unify(one: Type, other: Type) -> Type | None:
    """The type that both fit, if there is one."""
    match one, other:
        case NoType(), _:
            return other
        case _, NoType():
            return one
        case TupleType(left), TupleType(right) if len(left) == len(right):
            parts = [part for part in map(unify, left, right) if part]
            return TupleType(tuple(parts)) if len(parts) == len(left) else None
        case SetType(a), SetType(b):
            return SetType(element) if (element := unify(a, b)) else None
        case BagType(a), BagType(b):
            return BagType(element) if (element := unify(a, b)) else None
        case ListType(a), ListType(b):
            return ListType(element) if (element := unify(a, b)) else None
        case _:
            return one if one == other else None


def element_of(collection: Type) -> Type:
    return collection.element if isinstance(collection, Collection) else NOTHING


def within(outer: Type) -> list[Type]:
    """The type and every type inside it."""
    match outer:
        case TupleType(parts):
            return [outer, *(inner for part in parts for inner in within(part))]
        case SetType(element) | BagType(element) | ListType(element):
            return [outer, *within(element)]
        case IntType() | BoolType() | NoType() | EnumType():
            return [outer]


def is_vector(candidate: Type) -> bool:
    """Whether it is a number or a tuple of vectors, which add and scale."""
    return all(isinstance(inner, IntType | TupleType) for inner in within(candidate))


def describe(described: Type, plural: bool = False) -> str:
    """`a set of numbers`, for messages."""
    match described:
        case IntType():
            noun, rest = "number", ""
        case BoolType():
            noun, rest = "Bool", ""
        case NoType():
            noun, rest = "value", ""
        case EnumType(name):
            noun, rest = name, ""
        case TupleType(parts):
            noun = {2: "pair", 3: "triple"}.get(len(parts), f"{len(parts)}-tuple")
            alike = len(set(parts)) == 1
            rest = f" of {describe(parts[0], True)}" if alike else f" ({', '.join(map(describe, parts))})"
        case SetType(element) | BagType(element) | ListType(element):
            noun = {SetType: "set", BagType: "bag", ListType: "list"}[type(described)]
            rest = "" if element == NOTHING else f" of {describe(element, True)}"
    if plural:
        return f"{noun}s{rest}"
    return f"{'an' if noun[0] in 'AEIOaeio' else 'a'} {noun}{rest}"
