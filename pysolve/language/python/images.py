"""What a symmetry makes of a state."""

from collections.abc import Callable

from ..tree import Game, Permutation, Variable
from ..types import Value
from ..values import mapping_of, needs_order_key, order_key
from .program import State

_Imager = Callable[[Value], Value]
_CellImager = Callable[[Variable, Permutation], _Imager]


def imager(game: Game, permutation: Permutation) -> Callable[[State], State]:
    """A function that gives the image of a state, with its sets as sorted tuples so that images sort."""
    return _state_imager(game, permutation, _sortable_cell)


def mirror(game: Game, permutation: Permutation) -> Callable[[State], State]:
    """A function that gives the image of a state as a state, which can be played."""
    return _state_imager(game, permutation, _playable_cell)


def _state_imager(game: Game, permutation: Permutation, cell: _CellImager) -> Callable[[State], State]:
    parts = [_entry_imager(v, permutation, cell(v, permutation)) for v in game.variables]
    return lambda state: tuple([image(entry) for image, entry in zip(parts, state, strict=True)])


def _entry_imager(variable: Variable, permutation: Permutation, image: _Imager) -> _Imager:
    if not variable.axes:
        return image
    maps = [mapping_of(axis, permutation) for axis in variable.axes]
    moved = (tuple(m.get(index, index) for m, index in zip(maps, key, strict=True)) for key in variable.keys)
    origin = {key: offset for offset, key in enumerate(moved)}
    offsets = [origin[key] for key in variable.keys]
    return lambda entry: tuple([image(entry[offset]) for offset in offsets])


def _playable_cell(variable: Variable, permutation: Permutation) -> _Imager:
    get = mapping_of(variable.domain, permutation).get
    if variable.holds == "one":
        return lambda value: get(value, value)
    if variable.holds == "set":
        return lambda items: frozenset(map(get, items, items))
    return lambda items: tuple(sorted(map(get, items, items), key=order_key))


def _sortable_cell(variable: Variable, permutation: Permutation) -> _Imager:
    get = mapping_of(variable.domain, permutation).get
    if variable.holds == "one":
        return lambda value: order_key(get(value, value))
    if needs_order_key(variable.domain.type):
        return lambda items: tuple(sorted(map(order_key, map(get, items, items))))
    return lambda items: tuple(sorted(map(get, items, items)))
