"""Operations on masks."""

from collections.abc import Iterable, Mapping, Sequence

from .dag import LARGEST, SMALLEST, WORD, Node, Term, age, high, low, make
from .numbers import clamp

# For each step of a flood: the word it leaves, the word it enters, how far it shifts, and from which bits.
Links = tuple[tuple[int, int, int, int], ...]


def ones(width: int) -> int:
    return (1 << width) - 1


def mask_of(positions: Iterable[int]) -> int:
    return sum(1 << position for position in set(positions))


def bit(word: Term, position: int) -> Term:
    if isinstance(word, int):
        return word >> position & 1
    node = word.graph.nodes.get(("bit", (word,), position))
    return node or _part_of(word, "bit", position, 1)


def field(word: Term, offset: int, most: int) -> Term:
    """A number up to `most`, in as many bits as that takes."""
    if isinstance(word, int):
        return word >> offset & ones(most.bit_length())
    if most < 2:
        return bit(word, offset) if most else 0
    return word.graph.nodes.get(("field", (word,), (offset, most))) or _part_of(
        word, "field", (offset, most), most
    )


def _part_of(word: Node, op: str, data: object, most: int) -> Node:
    node = word.graph.node(op, (word,), data, 0, most)
    if word.op == "variable":
        # An input in its own right, so that changing it leaves the formulas of other parts alone.
        node.support |= word.graph.variable(0, 1).support
    return node


def pack(lanes: Mapping[int, Term]) -> Term:
    """The mask that has each of these truth values at its position."""
    fixed = mask_of(position for position, lane in lanes.items() if lane == 1)
    open_lanes = sorted(position for position, lane in lanes.items() if lane != 0)
    args = tuple(lanes[position] for position in open_lanes)
    return make("pack", args, tuple(open_lanes), fixed, mask_of(open_lanes))


def intersect(*masks: Term) -> Term:
    constant, nodes = -1, set()
    for mask in masks:
        if isinstance(mask, int):
            constant &= mask
        elif mask.op == "and" and isinstance(mask.args[-1], int):
            constant &= mask.args[-1]
            nodes.update(mask.inputs)
        else:
            nodes.add(mask)
    if not nodes or not constant:
        return constant
    most = min((node.high for node in nodes if node.low >= 0), default=None)
    if most is not None and ~constant & ones(most.bit_length()) == 0:
        constant = -1
    args: list[Term] = [*sorted(nodes, key=age), *([] if constant == -1 else [constant])]
    if len(args) == 1:
        return args[0]
    most = min((high(arg) for arg in args if low(arg) >= 0), default=None)
    return make("and", tuple(args), None, *((SMALLEST, LARGEST) if most is None else (0, most)))


def unite(*masks: Term) -> Term:
    constant = 0
    for mask in masks:
        constant |= mask if isinstance(mask, int) else 0
    nodes = sorted({mask for mask in masks if isinstance(mask, Node)}, key=age)
    args: list[Term] = [*nodes, *([constant] if constant or not nodes else [])]
    if len(args) == 1:
        return args[0]
    if min(map(low, args)) < 0:
        return make("or", tuple(args), None, SMALLEST, LARGEST)
    return make("or", tuple(args), None, 0, ones(max(map(high, args)).bit_length()))


def invert(mask: Term) -> Term:
    if isinstance(mask, int):
        return ~mask
    return mask.args[0] if mask.op == "invert" else make("invert", (mask,), None, ~mask.high, ~mask.low)


def shift(mask: Term, places: int) -> Term:
    """To the left, or if `places` is negative, to the right. Bits that pass the word's end are lost."""
    if places < 0:
        return make("right", (mask, -places), None, low(mask) >> -places, high(mask) >> -places)
    if places and (low(mask) < 0 or high(mask) >> WORD - places):
        mask = intersect(mask, ones(WORD - places))
    return make("left", (mask, places), None, low(mask) << places, high(mask) << places) if places else mask


def one_hot(position: Term) -> Term:
    """The mask with one bit. A position can be out of range only where the mask goes unused."""
    position = clamp(position, 0, WORD - 1)
    return make("left", (1, position), None, 1 << low(position), 1 << high(position))


def count_bits(mask: Term) -> Term:
    if isinstance(mask, int):
        return mask.bit_count()
    return make("count", (mask,), None, 0, 64 if mask.low < 0 else mask.high.bit_length())


def lookup(table: Sequence[int], index: Node) -> Term:
    """`index` is the variable of a loop, which stays within the table."""
    return make("lookup", (index,), tuple(table), min(table), max(table))


def flood(seeds: Sequence[Term], inside: Sequence[Term], links: Links) -> list[Term]:
    """The bits of `inside` that the links connect to the seeds, which lie in it. Each has many words."""
    args = (*seeds, *inside)
    if any(isinstance(arg, Node) for arg in args):
        whole = make("flood", args, links, 0, 1)
        return [
            make("flooded", (whole,), n, 0, ones(high(mask).bit_length())) for n, mask in enumerate(inside)
        ]
    found = [low(seed) for seed in seeds]
    while True:
        before = list(found)
        for start, end, places, mask in links:
            found[end] |= low(shift(found[start] & mask, places)) & low(inside[end])
        if found == before:
            return list(found)
