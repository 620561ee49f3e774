"""A small kernel: the canonical keys that the moves of a position lead to."""

from pysolve.compiled.native.kernels.game import Key, canonical, expand
from pysolve.compiled.native.subset import Array, Struct, export, local


class Children(Struct):
    keys: Array[Key]


def offer(listing: Children, count: int, key: Key, score: int) -> None:
    listing.keys[count] = canonical(key)


@export
def list_children(key: Key, keys: Array[Key]) -> int:
    children = Children()
    children.keys = keys
    return expand(key, True, children, local(int, 1))
