"""The language's operations on whole sets and bags."""

from collections.abc import Sequence
from functools import reduce

from . import bitboards, numbers
from .dag import WORD, Node, Term, Unsupported
from .logic import both, either, negate, some
from .values import (
    Bag,
    Item,
    List,
    Set,
    Span,
    Symbolic,
    as_set,
    ascending,
    choose,
    contains,
    distinct,
    equal,
    is_plain,
    items,
    less,
    select,
    slots,
)


def union(one: Symbolic, other: Symbolic) -> Set:
    one, other = as_set(one), as_set(other)
    known = dict(one.known)
    for element, condition in other.known.items():
        known[element] = either(known.get(element, 0), condition)
    return Set(known, [*one.loose, *other.loose])


def filtered(source: Symbolic, other: Symbolic, inside: bool) -> Symbolic:
    """The elements of a set that are in the other, or those that are not."""
    if inside and isinstance(source, Span):
        if isinstance(other, Span):
            return Span(numbers.larger(source.first, other.first), numbers.smaller(source.last, other.last))
        source, other = other, source

    def kept(condition: Term, element: Symbolic) -> Term:
        there = contains(other, element)
        return both(condition, there if inside else negate(there))

    source = as_set(source)
    known = {each: test for each, condition in source.known.items() if (test := kept(condition, each)) != 0}
    return Set(
        known, [(test, each) for condition, each in source.loose if (test := kept(condition, each)) != 0]
    )


def joined(one: Bag, other: Bag) -> Bag:
    if len(one.slots) < len(other.slots):
        one, other = other, one
    return Bag(one.slots, [*one.loose, *items(other)])


def appended(start: Sequence[Item], more: Sequence[Item]) -> List:
    """The slots of a list, and then those of the items that are there."""
    for condition, element in more:
        before: list[Item] = [*start, (0, None)]
        earlier = [1, *(present for present, _ in start)]
        grown = (
            (either(present, both(condition, previous)), select(present, value, element))
            for (present, value), previous in zip(before, earlier, strict=True)
        )
        start = [slot for slot in grown if slot[0] != 0]
    return List(start)


def item_at(whole: List, place: Term) -> Symbolic:
    options = [(numbers.same(place, n), value) for n, (_, value) in enumerate(whole.slots, 1)]
    return choose([option for option in options if option[0] != 0])


def sliced(whole: List, first: Term, last: Term) -> List:
    places = (numbers.plus(first, step) for step in range(len(whole.slots)))
    found = [(negate(numbers.below(last, place)), item_at(whole, place)) for place in places]
    return List([(present, value) for present, value in found if present != 0 and value is not None])


def entry(table: Symbolic, key: Symbolic) -> tuple[Symbolic, Term]:
    """The value for a key, and whether there is not exactly one."""
    pairs = [(both(there, equal(key, each)), each, value) for there, (each, value) in distinct(table)]
    pairs = [pair for pair in pairs if pair[0] != 0]
    tests, keys = [test for test, _, _ in pairs], [each for _, each, _ in pairs]
    exclusive = all(map(is_plain, keys)) and len(set(keys)) == len(keys)
    one = some(tests) if exclusive else numbers.same(numbers.total((test, 1) for test in tests), 1)
    return choose([(test, value) for test, _, value in pairs]), negate(one)


def without(bag: Bag, removed: Bag) -> tuple[Bag, Term]:
    """What is left, and whether the bag lacks something that was to go."""
    rest, lacks = slots(bag), []
    for condition, element in items(removed):
        lacks.append(both(condition, negate(contains(Bag(rest), element))))
        following: list[Item] = [*rest[1:], (0, None)]
        moved = [
            (
                numbers.select(condition, later[0], present),
                select(either(negate(condition), less(value, element)), value, later[1]),
            )
            for (present, value), later in zip(rest, following, strict=False)
        ]
        rest = [item for item in moved if item[0] != 0]
    return Bag(rest), some(lacks)


def size(collection: Symbolic) -> Term:
    if isinstance(collection, Span):
        return numbers.larger(numbers.total(((collection.last, 1), (collection.first, -1)), 1), 0)
    return numbers.total((condition, 1) for condition, _ in distinct(collection))


def is_empty(collection: Symbolic) -> Term:
    if isinstance(collection, Span):
        return numbers.below(collection.last, collection.first)
    return negate(some(condition for condition, _ in items(collection)))


def sum_of(collection: Symbolic) -> Term:
    if isinstance(collection, Span):
        return numbers.quotient(
            numbers.times(numbers.plus(collection.first, collection.last), size(collection)), 2
        )
    return numbers.total(
        (condition, value) if isinstance(value, int) else (numbers.select(condition, value, 0), 1)
        for condition, value in distinct(collection)
        if value is not None
    )


def firsts(collection: Symbolic, least: bool) -> list[Item] | None:
    """For a collection of constants, the condition under which each is the least, or the greatest."""
    if isinstance(collection, Span) or not all(is_plain(element) for _, element in items(collection)):
        return None
    options = []
    none_yet: Term = 1
    for condition, element in ascending(collection)[:: 1 if least else -1]:
        options.append((both(none_yet, condition), element))
        none_yet = both(none_yet, negate(condition))
    return [option for option in options if option[0] != 0]


def extreme(collection: Symbolic, least: bool) -> Symbolic:
    """The least or the greatest element, if there is any."""
    if isinstance(collection, Span):
        return collection.first if least else collection.last
    if (options := firsts(collection, least)) is not None:
        return choose(options)
    elements = items(collection)
    if all(condition == 1 and isinstance(value, int | Node) for condition, value in elements):
        return reduce(numbers.smaller if least else numbers.larger, (value for _, value in elements))
    found, best = elements[0]
    for condition, value in elements[1:]:
        better = less(value, best) if least else less(best, value)
        found, best = (
            either(found, condition),
            select(both(condition, either(negate(found), better)), value, best),
        )
    return best


def reach(seeds: Symbolic, links: Symbolic, inside: Symbolic) -> Set:
    """The seeds that are inside, and all that the links lead to from them without leaving it."""
    pairs = items(links)
    if not all(condition == 1 and is_plain(pair) for condition, pair in pairs):
        raise Unsupported("it uses `reach` over sets of sets, or over links that change")
    points = sorted({point for _, pair in pairs for point in pair})
    places = {point: divmod(number, WORD) for number, point in enumerate(points)}
    steps: dict[tuple[int, int, int], int] = {}
    for _, (start, end) in pairs:
        step = (places[start][0], places[end][0], places[end][1] - places[start][1])
        steps[step] = steps.get(step, 0) | 1 << places[start][1]
    sown = filtered(seeds, inside, True)
    flooded = bitboards.flood(
        _masks(points, sown), _masks(points, inside), tuple((*step, steps[step]) for step in sorted(steps))
    )
    reached = Set(
        {point: bitboards.bit(flooded[word], position) for point, (word, position) in places.items()}
    )
    return union(reached, filtered(sown, Set(dict.fromkeys(points, 1)), False))


def _masks(points: Sequence[Symbolic], collection: Symbolic) -> list[Term]:
    chunks = (points[start : start + WORD] for start in range(0, len(points), WORD))
    return [
        bitboards.pack({n: contains(collection, point) for n, point in enumerate(chunk)}) for chunk in chunks
    ]
