"""The values of the language, with terms in the place of numbers.

A number, Bool or enum member is a term, and a tuple is a tuple of values. A set or bag lists the
elements that it may have, each with the condition under which it has it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any
from weakref import WeakKeyDictionary

from pysolve.language.types import (
    BagType,
    BoolType,
    Collection,
    EnumType,
    IntType,
    ListType,
    NoType,
    SetType,
    TupleType,
    Type,
    Value,
    within,
)
from pysolve.language.values import order_key

from . import numbers
from .dag import Node, Term, Unsupported, high, low
from .logic import both, either, every, negate, some

Symbolic = Any
Item = tuple[Term, Symbolic]
_LONGEST_UNROLLED = 20_000
_MOST_OPTIONS = 100
# A longer choice is halved, as the passes recurse as deep as a formula goes.
_LONGEST_CHAIN = 16
_sorted: "WeakKeyDictionary[object, Sequence[Item]]" = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Set:
    """`known` has the elements that are plain constants. `loose` may repeat them, and each other."""

    known: dict[Value, Term]
    loose: Sequence[Item] = ()


@dataclass(frozen=True, eq=False)
class Span:
    """The set of the integers from one term to another."""

    first: Term
    last: Term


@dataclass(frozen=True, eq=False)
class Bag:
    """`slots` are ascending, with those that are present first. `loose` are in any order."""

    slots: Sequence[Item] = ()
    loose: Sequence[Item] = ()


class List(Bag):
    """Its `slots` are in its own order, with those that are present first. Nothing is loose."""


class OneOf(tuple[Symbolic, ...]):
    """A tuple that is known to be one of some constants, which says more than its parts do."""

    options: dict[Value, Term]


def lift(value: Value, of: Type) -> Symbolic:
    match of:
        case SetType(IntType()) if value and max(value) - min(value) == len(value) - 1:
            return Span(min(value), max(value))
        case SetType(element):
            if any(isinstance(inner, Collection) for inner in within(element)):
                return _Nested([(1, lift(item, element)) for item in sorted(value, key=order_key)])
            return Set(dict.fromkeys(value, 1))
        case BagType(element):
            return Bag([(1, lift(item, element)) for item in value])
        case ListType(element):
            return List([(1, lift(item, element)) for item in value])
        case TupleType(parts):
            return tuple(map(lift, value, parts))
        case IntType() | BoolType() | NoType() | EnumType():
            return int(value)


class _Nested(Set):
    """A constant set of collections, which is already ascending and has no repeats."""

    def __init__(self, elements: Sequence[Item]) -> None:
        super().__init__({}, elements)


def is_plain(value: Symbolic) -> bool:
    """Whether it is a constant made of numbers and tuples alone."""
    return isinstance(value, int) or (isinstance(value, tuple) and all(map(is_plain, value)))


def set_of(elements: Iterable[Item]) -> Set:
    known: dict[Value, list[Term]] = {}
    loose = []
    for condition, element in elements:
        if condition != 0 and is_plain(element):
            known.setdefault(element, []).append(condition)
        elif condition != 0 and (options := _options(element)) is not None:
            for test, option in options:
                known.setdefault(option, []).append(both(condition, test))
        elif condition != 0:
            loose.append((condition, element))
    return Set({element: ways[0] if len(ways) == 1 else some(ways) for element, ways in known.items()}, loose)


def _options(value: Symbolic) -> list[Item] | None:
    """The constants that a number or tuple may be, each with its condition, if they are few."""
    if isinstance(value, OneOf):
        return [(test, option) for option, test in value.options.items()]
    if isinstance(value, int | Node):
        candidates = range(low(value), high(value) + 1)
        if len(candidates) > _MOST_OPTIONS:
            return None
        return [(test, number) for number in candidates if (test := numbers.same(value, number)) != 0]
    if not isinstance(value, tuple):
        return None
    found: list[Item] = [(1, ())]
    for part in value:
        options = _options(part)
        if options is None or len(found) * len(options) > _MOST_OPTIONS:
            return None
        found = [(both(a, b), (*start, last)) for a, start in found for b, last in options]
    return found


def as_set(collection: Set | Span) -> Set:
    if isinstance(collection, Set):
        return collection
    candidates = range(low(collection.first), high(collection.last) + 1)
    if len(candidates) > _LONGEST_UNROLLED:
        raise Unsupported(f"a rule runs through a range that may have over {_LONGEST_UNROLLED:,} numbers")
    return Set({number: inside for number in candidates if (inside := contains(collection, number)) != 0})


def items(collection: Symbolic) -> list[Item]:
    """The elements in no order. Those of a set may repeat."""
    if isinstance(collection, Bag):
        return [*collection.slots, *collection.loose]
    collection = as_set(collection)
    return [*((condition, element) for element, condition in collection.known.items()), *collection.loose]


def distinct(collection: Symbolic) -> list[Item]:
    """Each element of a set once, and each copy in a bag."""
    if isinstance(collection, Bag | _Nested):
        return items(collection)
    collection = as_set(collection)
    found = [(collection.known[element], element) for element in sorted(collection.known)]
    for number, (condition, element) in enumerate(collection.loose):
        earlier = Set(collection.known, collection.loose[:number])
        found.append((both(condition, negate(contains(earlier, element))), element))
    return [item for item in found if item[0] != 0]


def ascending(collection: Symbolic) -> Sequence[Item]:
    elements = distinct(collection)
    if isinstance(collection, _Nested | List):
        return elements
    if all(is_plain(element) for _, element in elements):
        return sorted(elements, key=lambda item: item[1])
    return slots(collection)


def slots(collection: Symbolic) -> Sequence[Item]:
    """The elements ascending, with no gaps between those that are present."""
    if isinstance(collection, List):
        return collection.slots
    if collection not in _sorted:
        bag = collection if isinstance(collection, Bag) else Bag((), distinct(collection))
        if all(condition == 1 and is_plain(element) for condition, element in items(bag)):
            return sorted(items(bag))
        result = bag.slots
        for condition, element in bag.loose:
            result = _inserted(result, condition, element)
        _sorted[collection] = result
    return _sorted[collection]


def _inserted(old: Sequence[Item], condition: Term, element: Symbolic) -> list[Item]:
    new: list[Item] = []
    stayed: Term = 1
    previous: Item = (1, element)
    for present, value in old:
        stays = both(present, negate(both(condition, less(element, value))))
        moved_in = select(stayed, element, previous[1])
        new.append((either(present, both(condition, previous[0])), select(stays, value, moved_in)))
        stayed, previous = stays, (present, value)
    new.append((both(condition, previous[0]), select(stayed, element, previous[1])))
    return [item for item in new if item[0] != 0]


def contains(collection: Symbolic, element: Symbolic) -> Term:
    if isinstance(collection, Span):
        if isinstance(collection.first, int) and isinstance(collection.last, int):
            return numbers.within(element, collection.first, collection.last)
        return negate(
            either(numbers.below(element, collection.first), numbers.below(collection.last, element))
        )
    if isinstance(collection, Set) and is_plain(element):
        listed = collection.known.get(element, 0)
        return either(listed, contains(Bag((), collection.loose), element)) if collection.loose else listed
    return some(both(condition, equal(element, other)) for condition, other in items(collection))


def copies(bag: Bag, element: Symbolic) -> Term:
    return numbers.total((both(condition, equal(element, other)), 1) for condition, other in items(bag))


def includes(whole: Symbolic, part: Symbolic) -> Term:
    if isinstance(part, Bag):
        lacking = (both(c, numbers.below(copies(whole, each), copies(part, each))) for c, each in items(part))
        return negate(some(lacking))
    return every(either(negate(condition), contains(whole, each)) for condition, each in items(part))


def equal(one: Symbolic, other: Symbolic) -> Term:
    if isinstance(one, int | Node) and isinstance(other, int | Node):
        return numbers.same(one, other)
    if not _alike(one, other):
        return 0
    for choice, constant in ((one, other), (other, one)):
        if isinstance(choice, OneOf) and is_plain(constant):
            return choice.options.get(constant, 0)
    if isinstance(one, tuple):
        return every(map(equal, one, other))
    if isinstance(one, Bag):
        pairs = zip_longest(slots(one), slots(other), fillvalue=(0, None))
        return every(numbers.select(p, both(q, equal(a, b)), negate(q)) for (p, a), (q, b) in pairs)
    return both(includes(one, other), includes(other, one))


def less(one: Symbolic, other: Symbolic) -> Term:
    """The language's order: tuples part by part, and sets and bags as their ascending elements."""
    if not _alike(one, other):
        return 0
    if isinstance(one, int | Node):
        return numbers.below(one, other)
    result: Term = 0
    if isinstance(one, tuple):
        for a, b in reversed(list(zip(one, other, strict=True))):
            result = either(less(a, b), both(equal(a, b), result))
        return result
    if not isinstance(one, Bag) and not as_set(one).loose and not as_set(other).loose:
        return _set_less(as_set(one).known, as_set(other).known)
    for (p, a), (q, b) in reversed(list(zip_longest(slots(one), slots(other), fillvalue=(0, None)))):
        result = both(q, some((negate(p), less(a, b), both(equal(a, b), result))))
    return result


def _set_less(one: dict[Value, Term], other: dict[Value, Term]) -> Term:
    """The least element that only one has decides: that set is the less, unless the other stops there."""
    result: Term = 0
    one_goes_on: Term = 0
    other_goes_on: Term = 0
    for element in sorted(one | other, reverse=True):
        p, q = one.get(element, 0), other.get(element, 0)
        result = select(p, select(q, result, other_goes_on), select(q, negate(one_goes_on), result))
        one_goes_on, other_goes_on = either(one_goes_on, p), either(other_goes_on, q)
    return result


def _alike(one: Symbolic, other: Symbolic) -> bool:
    return one is not None and other is not None


def select(condition: Term, one: Symbolic, other: Symbolic) -> Symbolic:
    """None stands for a value that is never looked at."""
    if one is other or other is None:
        return one
    if one is None or isinstance(condition, int):
        return one if one is not None and condition else other
    if isinstance(one, int | Node):
        return numbers.select(condition, one, other)
    if isinstance(one, tuple):
        return tuple([select(condition, a, b) for a, b in zip(one, other, strict=True)])
    if isinstance(one, Bag):
        pairs = zip_longest(slots(one), slots(other), fillvalue=(0, None))
        return type(one)([select(condition, a, b) for a, b in pairs])
    if isinstance(one, Span) and isinstance(other, Span):
        return Span(*select(condition, (one.first, one.last), (other.first, other.last)))
    one, other = as_set(one), as_set(other)
    known = {
        element: numbers.select(condition, one.known.get(element, 0), other.known.get(element, 0))
        for element in one.known | other.known
    }
    sides = ((condition, one), (negate(condition), other))
    return Set(known, [(both(side, test), element) for side, each in sides for test, element in each.loose])


def choose(options: Sequence[Item]) -> Symbolic:
    """The value whose condition holds. Wherever the result matters, exactly one does."""
    values = [value for _, value in options]
    if values and all(isinstance(value, int) for value in values):
        return numbers.choice(options)
    if values and all(isinstance(value, tuple) for value in values):
        return tuple(choose([(test, value[n]) for test, value in options]) for n in range(len(values[0])))
    if len(options) > _LONGEST_CHAIN:
        first, second = options[: len(options) // 2], options[len(options) // 2 :]
        return select(some(test for test, _ in first), choose(first), choose(second))
    result = None
    for condition, value in reversed(options):
        result = select(condition, value, result)
    return result


def one_of(options: Sequence[Item]) -> Symbolic:
    """As `choose`, among different constants."""
    chosen = choose(options)
    if isinstance(chosen, tuple):
        chosen = OneOf(chosen)
        chosen.options = {value: test for test, value in options}
    return chosen


def merged(cases: Sequence[Item]) -> Set | None:
    """The set whose condition holds, if each has only constants as its elements."""
    if any(isinstance(each, Bag) or as_set(each).loose for _, each in cases):
        return None
    return set_of((both(case, test), element) for case, each in cases for test, element in items(each))
