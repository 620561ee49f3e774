"""The symmetries that choose a position's key: those declared, and reflections that can be proved."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from pysolve.language.tree import Domain, Game, Permutation, Variable
from pysolve.language.types import INT, TupleType, Value
from pysolve.language.values import mapping_of

from . import bitboards, numbers, values
from .dag import Node, Term
from .layout import Layout, Reader, Slot, filled
from .logic import negate
from .rewriting import Substitution
from .turns import Registers, Turn, cost
from .values import Bag, List, Symbolic

_LARGEST_GROUP = 48
_MOST_NUMBERED = 128
_PAIR = TupleType((INT, INT))
Square = tuple[int, int]
Guess = Callable[[int, int], Square]


@dataclass(frozen=True)
class Action:
    """For each variable but `turn`: where each cell goes, and the values that change."""

    cells: tuple[tuple[int, ...], ...]
    renamed: tuple[frozenset[tuple[Value, Value]], ...]
    # Whether the other player is to move in the image. The mover's value is the same.
    exchanges: bool = False

    def then(self, other: "Action") -> "Action":
        cells = tuple(tuple(two[n] for n in one) for one, two in zip(self.cells, other.cells, strict=True))
        renamed = []
        for one, two in zip(map(dict, self.renamed), map(dict, other.renamed), strict=True):
            renamed.append(
                _moving({value: two.get(image, image) for value, image in one.items()} | _new(two, one))
            )
        return Action(cells, tuple(renamed), self.exchanges != other.exchanges)


def _new(mapping: dict[Value, Value], old: dict[Value, Value]) -> dict[Value, Value]:
    return {value: image for value, image in mapping.items() if value not in old}


def _moving(mapping: dict[Value, Value]) -> frozenset[tuple[Value, Value]]:
    return frozenset((value, image) for value, image in mapping.items() if value != image)


def images(
    game: Game, turns: Sequence[Turn], registers: Registers, key: Sequence[Node], trusting: bool
) -> tuple[list[tuple[Term, ...]], bool]:
    """The key's image under each symmetry but the identity, and whether any is merely declared."""
    declared = [action for action in declared_actions(game) if trusting and not action.exchanges]
    guessed = list(_reflections(game, registers.layout))
    found, assumed = group_of(game, turns, registers, key, declared, guessed)
    return list(found.values()), assumed


def declared_actions(game: Game) -> list[Action]:
    # A history is kept as numbers, on which no action is worked out.
    lines = () if game.repetition else (*game.symmetries, *game.swaps)
    return [_declared(game, each.permutation) for each in lines]


def guessed_actions(game: Game, layout: Layout) -> list[Action]:
    """Reflections of the board, and then each of them with the players exchanged."""
    reflections = list(_reflections(game, layout))
    if len(game.players.members) != 2:
        return reflections
    swap = _swap(game)
    return [*reflections, swap, *map(swap.then, reflections)]


def group_of(
    game: Game,
    turns: Sequence[Turn],
    registers: Registers,
    key: Sequence[Node],
    declared: Sequence[Action],
    guessed: Sequence[Action],
) -> tuple[dict[Action, tuple[Term, ...]], bool]:
    """All but the identity, with the key's images, and whether any is taken on trust. Guesses are proved."""
    layout, identity = registers.layout, _declared(game, {})
    generators: list[Action] = []
    group, assumed = {identity}, False
    for action in (*declared, *guessed):
        if action in group or not (action in declared or _holds(action, turns, registers)):
            continue
        if larger := _closure([*generators, action], identity):
            group, assumed = larger, assumed or action in declared
            generators.append(action)

    def read(slot: Slot) -> Term:
        word, offset = layout.places[slot.register]
        return bitboards.field(key[word], offset + slot.offset, slot.most)

    formulas = {
        action: tuple(map(registers.lower, _words(action, layout, read, key))) for action in generators
    }
    # Each image is made from an earlier one, by the cheapest generator that will do.
    found: dict[Action, tuple[Term, ...]] = {identity: tuple(key)}
    generators.sort(key=lambda action: cost(*formulas[action]))
    while len(found) < len(group):
        step, start = next((g, action) for g in generators for action in found if action.then(g) not in found)
        found[start.then(step)] = tuple(
            map(Substitution(dict(zip(key, found[start], strict=True))).apply, formulas[step])
        )
    del found[identity]
    return found, assumed


def _closure(generators: Sequence[Action], identity: Action) -> set[Action] | None:
    group, pending = {identity}, [identity]
    while pending and len(group) <= _LARGEST_GROUP:
        action = pending.pop()
        fresh = {action.then(step) for step in generators} - group
        group |= fresh
        pending += fresh
    return group if len(group) <= _LARGEST_GROUP else None


def _declared(game: Game, permutation: Permutation) -> Action:
    cells, renamed = [], []
    for variable in game.variables[1:]:
        maps = [mapping_of(axis, permutation) for axis in variable.axes]
        ranks = {key: rank for rank, key in enumerate(variable.keys)}
        cells.append(
            tuple(ranks[tuple(m.get(i, i) for m, i in zip(maps, key, strict=True))] for key in ranks)
        )
        renamed.append(_moving(mapping_of(variable.domain, permutation)))
    return Action(tuple(cells), tuple(renamed), bool(mapping_of(game.turn.domain, permutation)))


def _swap(game: Game) -> Action:
    cells, renamed = [], []
    for variable in game.variables[1:]:
        seats = [axis.type == game.players and len(axis.values) == 2 for axis in variable.axes]
        ranks = {key: rank for rank, key in enumerate(variable.keys)}
        cells.append(
            tuple(ranks[tuple(1 - i if s else i for s, i in zip(seats, key, strict=True))] for key in ranks)
        )
        holds_players = variable.domain.type == game.players and len(variable.domain.values) == 2
        renamed.append(_moving({0: 1, 1: 0} if holds_players else {}))
    return Action(tuple(cells), tuple(renamed), exchanges=True)


def _reflections(game: Game, layout: Layout) -> Iterator[Action]:
    """Guesses, from the shape of the first board. A variable with one axis may go with columns or rows."""
    guessed = {_declared(game, {})}
    for board in _boards(layout):
        for guess, side in product(board.reflections(), (0, 1)):
            try:
                parts = [board.reflected(variable, guess, side) for variable in game.variables[1:]]
            except KeyError:
                continue
            action = Action(tuple(cells for cells, _ in parts), tuple(renamed for _, renamed in parts))
            if action not in guessed:
                guessed.add(action)
                yield action


def _boards(layout: Layout) -> list["_Board"]:
    """Where squares are only numbered, they may lie in a row or in any rectangle."""
    for storage in layout.storages.values():
        if squares := storage.squares():
            columns, rows = (range(min(axis), max(axis) + 1) for axis in zip(*squares.values(), strict=True))
            return [_Board(columns, rows, numbered=False)]
    for variable in (variable for variable, storage in layout.storages.items() if storage.in_planes):
        for axis in (*variable.axes, *[variable.domain] * (variable.holds == "set")):
            if axis.type == INT and 1 < (size := len(axis.values)) <= _MOST_NUMBERED:
                widths = (width for width in range(2, size + 1) if size % width == 0)
                return [_Board(range(width), range(size // width), numbered=True) for width in widths]
    return []


@dataclass(frozen=True)
class _Board:
    columns: range
    rows: range
    numbered: bool

    def reflections(self) -> list[Guess]:
        across, up = self.columns[0] + self.columns[-1], self.rows[0] + self.rows[-1]
        return [
            lambda x, y: (across - x, y),
            lambda x, y: (x, up - y),
            lambda x, y: (y, x),
            lambda x, y: (across - x, up - y),
            lambda x, y: (up - y, across - x),
        ]

    def reflected(
        self, variable: Variable, guess: Guess, side: int
    ) -> tuple[tuple[int, ...], frozenset[tuple[Value, Value]]]:
        """Raises KeyError if the variable does not fit its own reflection."""
        numeric = [n for n, axis in enumerate(variable.axes) if axis.type == INT]
        maps = [self._squares(axis, guess) for axis in variable.axes]
        if len(numeric) == 1 and not maps[numeric[0]]:
            maps[numeric[0]] = self._lines(variable.axes[numeric[0]], guess, side)

        def moved(key: tuple[Value, ...]) -> tuple[Value, ...]:
            image = [mapping.get(i, i) for i, mapping in zip(key, maps, strict=True)]
            if len(numeric) == 2 and not self.numbered:
                image[numeric[0]], image[numeric[1]] = guess(key[numeric[0]], key[numeric[1]])
            return tuple(image)

        ranks = {key: rank for rank, key in enumerate(variable.keys)}
        holds_squares = variable.domain.type == _PAIR or variable.holds == "set"
        renamed = self._squares(variable.domain, guess) if holds_squares else {}
        return tuple(ranks[moved(key)] for key in ranks), _moving(renamed)

    def _squares(self, domain: Domain, guess: Guess) -> dict[Value, Value]:
        """Where its values go, if they are squares."""
        named: dict[Square, Value] = {}
        if domain.type == _PAIR:
            named = {square: square for square in domain.values}
        elif (
            self.numbered and domain.type == INT and len(domain.values) == len(self.columns) * len(self.rows)
        ):
            named = dict(zip(product(self.columns, self.rows), domain.values, strict=True))
        return {name: named[guess(*square)] for square, name in named.items()}

    def _lines(self, domain: Domain, guess: Guess, side: int) -> dict[Value, Value]:
        """Where its values go, if there is one for each column, or on the other side, for each row."""
        lines = (self.columns, self.rows)[side]
        if len(domain.values) != len(lines):
            return {}
        named = dict(zip(lines, domain.values, strict=True))
        return {name: named[guess(line, line)[side]] for line, name in named.items()}


def _holds(action: Action, turns: Sequence[Turn], registers: Registers) -> bool:
    """Whether it only shuffles slots, and leaves each ending as it is and maps the moves onto themselves."""
    image = _image(action, registers.layout, registers.read)
    slots = {registers.read(slot): slot for slot in image if slot.most}
    if any(turn.moves.looped for turn in turns) or {image[slot] for slot in slots.values()} != slots.keys():
        return False
    # A formula about the image becomes one about the state, and a slot of the image one of the state.
    back = registers.after(image).apply
    for turn, twin in zip(turns, turns[::-1] if action.exchanges else turns, strict=True):
        ours, theirs = turn.endings, twin.endings
        faults = (theirs.fault, theirs.not_zero_sum, twin.fault)
        if tuple(map(back, faults)) != (ours.fault, ours.not_zero_sum, turn.fault):
            return False
        if action.exchanges:
            clauses = [(back(holds), numbers.times(back(payoff), -1)) for holds, payoff in theirs.clauses]
            if set(zip(theirs.origins, clauses, strict=True)) != set(
                zip(ours.origins, ours.clauses, strict=True)
            ):
                return False
        elif [(back(holds), back(payoff)) for holds, payoff in theirs.clauses] != ours.clauses:
            return False
        moves, twins = (
            {(move.guard, move.turn, frozenset(move.changes.items())) for move in each.moves.ground}
            for each in (turn, twin)
        )
        for guard, following, changes in twins:
            mover = negate(back(following)) if action.exchanges else back(following)
            shuffled = frozenset((slots.get(image[slot]), back(term)) for slot, term in changes)
            if (back(guard), mover, shuffled) not in moves:
                return False
    return True


def _image(action: Action, layout: Layout, read: Reader) -> dict[Slot, Term]:
    """What each slot holds in the image of a state."""
    image: dict[Slot, Term] = {}
    for storage, cells, renamed in zip(layout.storages.values(), action.cells, action.renamed, strict=True):
        for cell, target in enumerate(cells):
            if renamed:
                parts = storage.write(_renamed(storage.read(cell, read), dict(renamed), storage.variable))
            else:
                parts = [read(slot) for slot in storage.slots[cell]]
            image.update(zip(storage.slots[target], parts, strict=True))
    return image


def _renamed(value: Symbolic, mapping: dict[Value, Value], variable: Variable) -> Symbolic:
    if variable.holds == "one":
        return _element(value, mapping, variable.domain)
    elements = [(there, _element(each, mapping, variable.domain)) for there, each in values.items(value)]
    if variable.holds == "list":
        return List(elements)
    return Bag((), elements) if variable.holds == "bag" else values.set_of(elements)


def _element(element: Symbolic, mapping: dict[Value, Value], domain: Domain) -> Symbolic:
    if values.is_plain(element):
        return mapping.get(element, element)
    result = element
    for value, image in mapping.items():
        hit = values.equal(element, values.lift(value, domain.type))
        result = values.select(hit, values.lift(image, domain.type), result)
    return result


def _words(action: Action, layout: Layout, read: Reader, key: Sequence[Node]) -> list[Term]:
    contents: list[dict[tuple[int, int], Term]] = [{} for _ in key]
    turn = bitboards.bit(key[0], 0)
    contents[0][0, 1] = negate(turn) if action.exchanges else turn
    for slot, term in _image(action, layout, read).items():
        word, offset = layout.places[slot.register]
        contents[word][offset + slot.offset, slot.most] = term
    return [filled(word) for word in contents]
