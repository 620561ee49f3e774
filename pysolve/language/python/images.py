"""What a symmetry makes of a state."""

from collections.abc import Callable

from ..tree import Game, Permutation, Variable
from ..types import Value
from ..values import mapping_of, needs_order_key, order_key
from .program import State


def imager(game: Game, permutation: Permutation) -> Callable[[State], State]:
    """A function that gives the image of a state, with its sets as sorted tuples so that images sort."""
    parts = [_entry_imager(variable, permutation) for variable in game.variables]
    return lambda state: tuple([image(entry) for image, entry in zip(parts, state, strict=True)])


def _entry_imager(variable: Variable, permutation: Permutation) -> Callable[[Value], Value]:
    image = _cell_imager(variable, permutation)
    if not variable.axes:
        return image
    maps = [mapping_of(axis, permutation) for axis in variable.axes]
    moved = (tuple(m.get(index, index) for m, index in zip(maps, key, strict=True)) for key in variable.keys)
    origin = {key: offset for offset, key in enumerate(moved)}
    offsets = [origin[key] for key in variable.keys]
    return lambda entry: tuple([image(entry[offset]) for offset in offsets])


def _cell_imager(variable: Variable, permutation: Permutation) -> Callable[[Value], Value]:
    get = mapping_of(variable.domain, permutation).get
    if variable.holds == "one":
        return lambda value: order_key(get(value, value))
    if needs_order_key(variable.domain.type):
        return lambda items: tuple(sorted(map(order_key, map(get, items, items))))
    return lambda items: tuple(sorted(map(get, items, items)))
