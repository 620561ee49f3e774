"""Checking `symmetry` lines, and combining them into a group."""

from collections.abc import Iterator, Sequence

from pysolve.model.errors import InputError

from ..inspection import bound
from ..limits import MAX_SYMMETRIES
from ..syntax import Syntax
from ..tree import Const, Domain, Permutation, Symmetry, Variable
from ..types import SetType, TupleType, Value
from ..values import ascending, brief, mapping_of
from .constants import Constants
from .expressions import Expressions
from .scope import Scope
from .variables import matched


def check_symmetry(syntax: Syntax, outer: Scope, checker: Expressions) -> Symmetry | None:
    """The symmetry, unless its guard is false."""
    written, name, image, condition = syntax.parts
    points = outer.find(name)
    if not isinstance(points, Const) or not isinstance(points.type, SetType):
        raise name.error(f"{name.text} is not a constant set", "name a set made by `let`, or an enum")
    element, scope = points.type.element, outer.inner()
    if element == checker.players:
        raise name.error(
            "a symmetry cannot exchange players", "positions that share a key share their values"
        )
    pattern = scope.bind(written, element)
    expr = checker.expect(image, scope, element, f"the image of an element of {name.text}")
    if condition and not checker.constants.value(checker.condition(condition, outer), "this condition"):
        return None
    image_of = checker.constants.function(expr, bound(pattern), "a symmetry")
    origins: dict[Value, Value] = {}
    for point in ascending(points.value, element):
        moved = image_of(*matched(pattern, point))
        if moved not in points.value or moved in origins:
            why = f"as {brief(origins[moved], element)} does" if moved in origins else f"outside {name.text}"
            hint = f"a symmetry rearranges {name.text}; add an `if` when it holds only for some parameters"
            raise image.error(f"{brief(point, element)} goes to {brief(moved, element)}, {why}", hint)
        origins[moved] = point
    return Symmetry(
        {name.text: {point: moved for moved, point in origins.items()}}, syntax.at, syntax.lines()
    )


def check_actions(symmetries: Sequence[Symmetry], variables: Sequence[Variable]) -> Iterator[str]:
    """Refuse a symmetry that cannot act on the state, and warn of variables that one seems to miss."""
    names = {name for symmetry in symmetries for name in symmetry.permutation}
    domains = [(variable, domain) for variable in variables for domain in (*variable.axes, variable.domain)]
    for symmetry in symmetries:
        ((name, images),) = symmetry.permutation.items()
        where = symmetry.at.location()
        if not any(name in domain.over for _, domain in domains):
            hint = f"declare the variables that it moves with that name, as in `set of {name}`"
            raise InputError(f"no state variable is declared over {name}", where, hint)
        for variable, domain in domains:
            if len(domain.over & names) > 1:
                hint = "give their union a name, and declare the variable and the symmetries over that"
                raise InputError(f"{variable.name} is declared over two sets with symmetries", where, hint)
            if any(
                image not in domain.members for image in mapping_of(domain, symmetry.permutation).values()
            ):
                hint = "a symmetry must map each domain that it acts on to itself"
                raise InputError(f"this symmetry leads outside the domain of {variable.name}", where, hint)
            if not domain.over & names and _looks_moved(domain, frozenset(images)):
                message = f"symmetries leave {variable.name} alone, as it is not declared over {name}"
                yield f"{variable.at.location()}: {message}"


def _looks_moved(domain: Domain, points: frozenset[Value]) -> bool:
    return isinstance(domain.type, TupleType) and not domain.as_set.isdisjoint(points)


def generated_group(symmetries: Sequence[Symmetry], constants: Constants) -> tuple[Permutation, ...]:
    """Every combination of the symmetries, except the identity."""
    points = list(
        dict.fromkeys((n, p) for s in symmetries for n, images in s.permutation.items() for p in images)
    )
    found = [tuple(point for _, point in points)]
    seen = set(found)
    for element in found:
        for symmetry in symmetries:
            constants.spend(4 * len(points), symmetry.at)
            maps = symmetry.permutation
            combined = tuple(
                maps[n][p] if n in maps else p for (n, _), p in zip(points, element, strict=True)
            )
            if combined not in seen:
                seen.add(combined)
                found.append(combined)
            if len(found) > MAX_SYMMETRIES:
                message = f"the symmetries combine in more than the limit of {MAX_SYMMETRIES:,} ways"
                raise InputError(
                    message, symmetries[-1].at.location(), "keep interchangeable things in a bag"
                )
    return tuple(_permutation(points, element) for element in found[1:])


def _permutation(points: Sequence[tuple[str, Value]], images: Sequence[Value]) -> Permutation:
    permutation: dict[str, dict[Value, Value]] = {}
    for (name, point), image in zip(points, images, strict=True):
        permutation.setdefault(name, {})[point] = image
    return permutation
