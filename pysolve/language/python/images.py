"""What a symmetry makes of a state."""

from collections.abc import Callable

from ..tree import Domain, Game, Permutation, Variable
from ..types import BagType, SetType, TupleType, Type, Value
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
    image = _value_imager(variable.domain, permutation)
    return image if variable.holds == "one" else _collection_imager(variable.type, image)


def _collection_imager(of: Type, image: _Imager) -> _Imager:
    if isinstance(of, SetType):
        return lambda items: frozenset(map(image, items))
    if isinstance(of, BagType):
        return lambda items: tuple(sorted(map(image, items), key=order_key))
    return lambda items: tuple(map(image, items))


def _value_imager(domain: Domain, permutation: Permutation) -> _Imager:
    inner = [_value_imager(part, permutation) for part in domain.inner]
    if not inner:
        get = mapping_of(domain, permutation).get
        return lambda value: get(value, value)
    if isinstance(domain.type, TupleType):
        return lambda parts: tuple([image(part) for image, part in zip(inner, parts, strict=True)])
    return _collection_imager(domain.type, inner[0])


def _sortable_cell(variable: Variable, permutation: Permutation) -> _Imager:
    if variable.holds in ("one", "list") or variable.domain.inner or needs_order_key(variable.domain.type):
        playable = _playable_cell(variable, permutation)
        return lambda value: order_key(playable(value))
    get = mapping_of(variable.domain, permutation).get
    return lambda items: tuple(sorted(map(get, items, items)))
