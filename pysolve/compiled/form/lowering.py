"""From formulas over single bits to operations on whole words.

Formulas that are translates of each other have one *shape*. A few shifts work a shape out at every
position at once, whether the formulas are the lines of a board, the guards of moves or a symmetry.
"""

from collections.abc import Iterable, Mapping, Sequence

from .bitboards import count_bits, intersect, invert, mask_of, one_hot, shift, unite
from .dag import WORD, Node, Term, high, low
from .logic import conjuncts, disjuncts, every, negate, opposite
from .numbers import minus, plus, select, total, within
from .rewriting import rebuilt

# A word with the formula's value at some position, and whether that value is negated.
Shape = tuple[Term, bool]
Placed = tuple[Shape, int]


class Lowering:
    """The result has no `bit` or `pack`."""

    def __init__(self) -> None:
        self._lowered: dict[Node, Term] = {}
        self._placed: dict[Node, Placed | None] = {}

    def lower(self, term: Term) -> Term:
        if not isinstance(term, Node):
            return term
        if term not in self._lowered:
            self._lowered[term] = self._lower(term)
        return self._lowered[term]

    def _lower(self, node: Node) -> Term:
        match node.op:
            case "bit":
                return nonzero(intersect(self.lower(node.args[0]), 1 << node.data))
            case "all":
                groups, rest = self._by_shape([opposite(part) for part in node.inputs])
                none = (negate(nonzero(_at(shape, positions))) for shape, positions in groups.items())
                return every([*none, *(negate(self.lower(part)) for part in rest)])
            case "sum":
                return self._sum(node)
            case "pack":
                return self._pack(dict(zip(node.data, node.args, strict=True)))
            case _:
                return rebuilt(node, self.lower)

    def _sum(self, node: Node) -> Term:
        by_factor: dict[int, list[Node]] = {}
        for part, factor in zip(node.inputs, node.data[0], strict=True):
            by_factor.setdefault(factor, []).append(part)
        terms: list[tuple[Term, int]] = []
        for factor, parts in by_factor.items():
            groups, rest = self._by_shape(parts)
            terms += [(count_bits(_at(shape, positions)), factor) for shape, positions in groups.items()]
            terms += [(self.lower(part), factor) for part in rest]
        return total(terms, node.data[1])

    def _by_shape(self, nodes: Iterable[Node]) -> tuple[dict[Shape, list[int]], list[Node]]:
        """The positions of each shape that is worth a mask, and the other formulas."""
        found: dict[Shape, dict[int, Node]] = {}
        rest = []
        for node in nodes:
            placed = self._place(node)
            if placed is None or found.setdefault(placed[0], {}).setdefault(placed[1], node) is not node:
                rest.append(node)
        rest += [node for group in found.values() if len(group) == 1 for node in group.values()]
        return {shape: list(group) for shape, group in found.items() if len(group) > 1}, rest

    def _place(self, node: Node) -> Placed | None:
        if node not in self._placed:
            self._placed[node] = self._new_place(node)
        return self._placed[node]

    def _new_place(self, node: Node) -> Placed | None:
        match node.op:
            case "bit":
                return (self.lower(node.args[0]), False), node.data
            case "within" if high(number := node.args[0]) - low(number) < WORD:
                (least, most), hot = node.data, one_hot(minus(self.lower(number), low(number)))
                if least == most:
                    return (hot, False), most - low(number)
                if least == low(number):
                    return (minus(hot, 1), True), most - low(number)
            case "not" if inner := self._place(node.inputs[0]):
                return (inner[0][0], not inner[0][1]), inner[1]
            case "all":
                parts = [self._place(part) for part in node.inputs]
                placed = [part for part in parts if part]
                return _together(sorted(placed, key=_position)) if len(placed) == len(parts) else None
            case _:
                pass
        return None

    def _pack(self, lanes: Mapping[int, Term]) -> Term:
        fixed = mask_of(position for position, lane in lanes.items() if lane == 1)
        formulas = {position: lane for position, lane in lanes.items() if isinstance(lane, Node)}
        if not formulas:
            return fixed
        return unite(fixed, self._firsts(formulas) or self._factored(formulas) or self._grouped(formulas))

    def _firsts(self, lanes: dict[int, Node]) -> Term | None:
        """Runs of lanes in which only the first that qualifies is set, as in columns under gravity."""
        own: dict[int, Term] = {}
        others: dict[int, Term] = {}
        starts, earlier = [], set[Term]()
        for position in sorted(lanes):
            parts = conjuncts(lanes[position])
            if position - 1 not in lanes or not earlier <= set(parts):
                starts.append(position)
                earlier = set()
            ahead = [part for part in parts if (self._place(part) or ((0, False), 0))[1] > position]
            others[position] = every(ahead)
            own[position] = every(part for part in parts if part not in earlier and part not in ahead)
            passed = negate(own[position])
            earlier |= set(conjuncts(passed)) if isinstance(passed, Node) else {passed}
        if 2 * len(starts) > len(lanes):
            return None
        qualified = self._pack(own)
        carrying = mask_of(position for position in lanes if position + 1 in lanes) & ~(mask_of(starts) >> 1)
        carried = plus(intersect(invert(qualified), carrying), mask_of(starts))
        return intersect(qualified, carried, self._pack(others))

    def _factored(self, lanes: dict[int, Node]) -> Term | None:
        """What all lanes ask for, and then the rest."""
        demands = {
            position: {self._relative(part, position): part for part in conjuncts(lane)}
            for position, lane in lanes.items()
        }
        common = set.intersection(*map(set, demands.values()))
        if not common or all(len(parts) == len(common) for parts in demands.values()):
            return None
        shared, rest = (
            {
                at: every(p for key, p in parts.items() if (key in common) == side)
                for at, parts in demands.items()
            }
            for side in (True, False)
        )
        return intersect(self._pack(shared), self._pack(rest))

    def _relative(self, node: Node, position: int) -> Placed | Node:
        placed = self._place(node)
        return (placed[0], placed[1] - position) if placed else node

    def _grouped(self, lanes: dict[int, Node]) -> Term:
        groups: dict[tuple[Term, Placed | None], list[int]] = {}
        for position, lane in lanes.items():
            for option in disjuncts(lane):
                parts = conjuncts(option)
                placed = [each for part in parts if (each := self._place(part))]
                shaped = _together(sorted(placed, key=_position)) if placed else None
                condition = every(part for part in parts if not self._place(part))
                groups.setdefault((condition, shaped and (shaped[0], shaped[1] - position)), []).append(
                    position
                )
        masks = []
        for (condition, shaped), positions in groups.items():
            mask: Term = mask_of(positions)
            if shaped:
                mask = shift(_at(shaped[0], [position + shaped[1] for position in positions]), -shaped[1])
            masks.append(select(self.lower(condition), mask, 0))
        return unite(*masks)


def nonzero(mask: Term) -> Term:
    return negate(within(mask, 0, 0))


def _at(shape: Shape, positions: Iterable[int]) -> Term:
    word, negated = shape
    return intersect(invert(word) if negated else word, mask_of(positions))


def _position(placed: Placed) -> tuple[int, int, bool]:
    (word, negated), position = placed
    return position, word.number if isinstance(word, Node) else -1, negated


def _together(parts: Sequence[Placed]) -> Placed:
    """A conjunction. It is halved each time, so that the halves of a line are one shape."""
    if len(parts) == 1:
        return parts[0]
    cut = _cut([position for _, position in parts])
    ((one, not_one), start), ((other, not_other), later) = _together(parts[:cut]), _together(parts[cut:])
    other = shift(other, start - later)
    if not_one and not_other:
        return (unite(one, other), True), start
    return (intersect(invert(one) if not_one else one, invert(other) if not_other else other), False), start


def _cut(positions: Sequence[int]) -> int:
    """The widest gap, and of equal ones the most central."""
    cuts = range(1, len(positions))
    return max(cuts, key=lambda n: (positions[n] - positions[n - 1], -abs(2 * n - len(positions)), n))
