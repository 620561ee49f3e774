"""Checking `symmetry` lines, and combining them into a group."""

from collections.abc import Iterator, Sequence

from pysolve.model.errors import InputError

from ..inspection import bound
from ..limits import MAX_SYMMETRIES
from ..syntax import Syntax
from ..tree import Const, Domain, Each, Expr, Local, Op, Permutation, Symmetry, Variable
from ..types import INT, BagType, SetType, TupleType, Value, within
from ..values import ascending, brief, mapping_of
from .constants import Constants
from .expressions import Expressions, never_binds
from .scope import Scope
from .variables import matched


def check_symmetry(syntax: Syntax, outer: Scope, checker: Expressions) -> list[Symmetry]:
    """One symmetry for each binding of the line's `for` that passes its guard."""
    mappings, written, condition = syntax.parts
    scope = outer.inner()
    binders = checker.binders(written, scope)
    given = [local for binder in binders for local in bound(binder.pattern)]
    maps = [_Mapping(mapping, scope, checker) for mapping in mappings.parts]
    for number, each in enumerate(maps):
        if any(each.name.text == other.name.text for other in maps[:number]):
            raise each.name.error(f"this line has moved {each.name.text} already", "start another line")
    guard = checker.guard(condition, scope)
    if binders:
        # A tuple has at least two parts.
        parts: tuple[Expr, ...] = (*given, Const(INT, syntax.at, 0))
        binding = Op(TupleType(tuple(part.type for part in parts)), syntax.at, "tuple", parts)
        chosen = Each(BagType(binding.type), written.at, "bag", binding, binders, guard)
        bindings = () if never_binds(binders) else checker.constants.value(chosen, "the `for` of a symmetry")
    else:
        bindings = [()] * (not guard or checker.constants.value(guard, "this condition"))
    return [
        Symmetry(
            {each.name.text: each.images(given, values[: len(given)]) for each in maps},
            syntax.at,
            syntax.lines(),
        )
        for values in bindings
    ]


class _Mapping:
    """`pattern in Name -> image`."""

    def __init__(self, syntax: Syntax, outer: Scope, checker: Expressions) -> None:
        written, self.name, self._image = syntax.parts
        name, points = self.name, outer.find(self.name)
        if not isinstance(points, Const) or not isinstance(points.type, SetType):
            raise name.error(f"{name.text} is not a constant set", "name a set made by `let`, or an enum")
        self._points, self._element, self._constants = points.value, points.type.element, checker.constants
        if self._element == checker.players and name.text != "Player":
            raise name.error("players are exchanged all together", "write p in Player -> next(p)")
        scope = outer.inner()
        self._pattern = scope.bind(written, self._element)
        what = f"the image of an element of {name.text}"
        self._expr = checker.expect(self._image, scope, self._element, what)

    def images(self, given: Sequence[Local], values: Sequence[Value]) -> dict[Value, Value]:
        name, element = self.name.text, self._element
        image_of = self._constants.function(self._expr, [*given, *bound(self._pattern)], "a symmetry")
        origins: dict[Value, Value] = {}
        for point in ascending(self._points, element):
            moved = image_of(*values, *matched(self._pattern, point))
            if moved not in self._points or moved in origins:
                why = f"as {brief(origins[moved], element)} does" if moved in origins else f"outside {name}"
                hint = f"a symmetry rearranges {name}; add an `if` when it holds only for some parameters"
                raise self._image.error(
                    f"{brief(point, element)} goes to {brief(moved, element)}, {why}", hint
                )
            origins[moved] = point
        return {point: moved for moved, point in origins.items()}


def keeps_seats(permutation: Permutation) -> bool:
    return all(player == image for player, image in permutation.get("Player", {}).items())


def check_actions(symmetries: Sequence[Symmetry], variables: Sequence[Variable]) -> Iterator[str]:
    """Refuse a symmetry that cannot act on the state, and warn of variables that one seems to miss."""
    names = {name for symmetry in symmetries for name in symmetry.permutation}
    domains = [(variable, domain) for variable in variables for domain in (*variable.axes, variable.domain)]
    for symmetry, name, images in ((s, *moved) for s in symmetries for moved in s.permutation.items()):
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
            if not domain.over & names and (
                variables[0].type in within(domain.type)
                if name == "Player"
                else _looks_moved(domain, frozenset(images))
            ):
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
