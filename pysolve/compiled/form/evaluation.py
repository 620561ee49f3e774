"""Runs expressions on a symbolic state. What would be an error becomes a condition in `faults`."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, TypeVar, assert_never

from pysolve.language.inspection import facts, fails_itself, order_matters, schedule
from pysolve.language.limits import MAX_ELEMENTS, MAX_INTEGER
from pysolve.language.tree import (
    Binder,
    Call,
    Const,
    Each,
    Expr,
    Function,
    Local,
    Op,
    Pattern,
    Read,
    Variable,
)
from pysolve.language.types import BagType, ListType, SetType

from . import collections, numbers, values
from .dag import Graph, Term, high, low
from .layout import Layout, Reader
from .logic import both, either, negate, some
from .values import Bag, Item, List, Span, Symbolic

Cell = tuple[Variable, int]
Outcome = TypeVar("Outcome")


class DeadEnd(Exception):
    """Nothing after this point can be reached without an error."""


class Evaluation:
    def __init__(self, graph: Graph, layout: Layout, reader: Reader) -> None:
        self.graph, self.layout, self._reader = graph, layout, reader
        self.locals: dict[Local, Symbolic] = {}
        self.written: dict[Cell, Symbolic] = {}
        self.turn: Term = 0
        # One or two.
        self.seats = 2
        self.faults: list[Term] = []
        # How many conditions enclose what is being run.
        self.depth = 0
        self._cells: dict[Cell, Symbolic] = {}
        self._constants: dict[Const, Symbolic] = {}
        self._calls: dict[tuple[Any, ...], tuple[Symbolic, Term]] = {}
        self._axes: dict[Variable, list[dict[Symbolic, int]]] = {}

    def next_player(self, player: Term) -> Term:
        return negate(player) if self.seats > 1 else player

    def fail_if(self, condition: Term) -> None:
        if condition != 0:
            self.faults.append(condition)
        if condition == 1:
            raise DeadEnd

    def attempt(self, action: Callable[..., Outcome], *arguments: Any) -> tuple[Outcome | None, Term]:
        """The result, unless there is sure to be an error, and the condition under which there is one."""
        outer, self.faults = self.faults, []
        try:
            result = action(*arguments)
        except DeadEnd:
            result = None
        finally:
            faults, self.faults = self.faults, outer
        return result, some(faults) if faults else 0

    def under(self, condition: Term, action: Callable[..., Outcome], *arguments: Any) -> Outcome | None:
        """Run something that play reaches only if the condition holds."""
        if isinstance(condition, int):
            return action(*arguments) if condition else None
        self.depth += 1
        try:
            result, fault = self.attempt(action, *arguments)
        finally:
            self.depth -= 1
        self.fail_if(both(condition, fault))
        return result

    @property
    def splitting(self) -> bool:
        """Whether values are being split into cases."""
        return False

    def pinned(self, value: Symbolic) -> Symbolic:
        """A value that would be better known as a constant."""
        return value

    def least_or_greatest(self, collection: Symbolic, least: bool) -> Symbolic:
        return collections.extreme(collection, least)

    def bind(self, pattern: Pattern, value: Symbolic) -> None:
        if isinstance(pattern, Local):
            self.locals[pattern] = value
        else:
            for inner, part in zip(pattern, value, strict=True):
                self.bind(inner, part)

    def cell(self, cell: Cell) -> Symbolic:
        if cell in self.written:
            return self.written[cell]
        if cell not in self._cells:
            self._cells[cell] = self.layout.storages[cell[0]].read(cell[1], self._reader)
        return self._cells[cell]

    def cells(self, variable: Variable, indices: Sequence[Expr]) -> list[tuple[Term, Cell]]:
        """Each cell that the indices may name, with the condition under which they do."""
        if variable not in self._axes:
            self._axes[variable] = [
                {values.lift(index, axis.type): n for n, index in enumerate(axis.values)}
                for axis in variable.axes
            ]
        found: list[tuple[Term, int]] = [(1, 0)]
        for axis, expr in zip(self._axes[variable], indices, strict=True):
            index = self.value(expr)
            if self.layout.storages[variable].in_planes:
                index = self.pinned(index)
            if values.is_plain(index):
                options: list[tuple[Term, int]] = [(1, axis[index])] if index in axis else []
            else:
                options = [(test, n) for each, n in axis.items() if (test := values.equal(index, each)) != 0]
            self.fail_if(
                negate(values.contains(_as_collection(axis), index) if options[1:] else _any(options))
            )
            found = [(both(a, b), offset * len(axis) + n) for (a, offset), (b, n) in product(found, options)]
        return [(condition, (variable, offset)) for condition, offset in found]

    def value(self, expr: Expr) -> Symbolic:
        self.graph.spend(1)
        if isinstance(expr, Local):
            return self.locals[expr]
        if isinstance(expr, Const):
            if expr not in self._constants:
                self._constants[expr] = values.lift(expr.value, expr.type)
            return self._constants[expr]
        if isinstance(expr, Op):
            return self._op(expr)
        if isinstance(expr, Read):
            if expr.variable not in self.layout.storages:
                return self.turn
            options = [(test, self.cell(cell)) for test, cell in self.cells(expr.variable, expr.indices)]
            return options[0][1] if len(options) == 1 else values.choose(options)
        if isinstance(expr, Call):
            return self._call(expr.function, tuple([self.value(each) for each in expr.arguments]))
        if isinstance(expr, Each):
            return self._each(expr)
        assert_never(expr)

    def _call(self, function: Function, arguments: tuple[Symbolic, ...]) -> Symbolic:
        if (history := self.layout.history) and function is history.position:
            return history.code(self.turn, self.cell)
        self.bind(function.parameters, arguments)
        reads = facts(function.body).reads
        if self.splitting or any(variable in reads for variable, _ in self.written):
            return self.value(function.body)
        key = (function, arguments, None if reads <= self.layout.storages.keys() else self.turn)
        if key not in self._calls:
            self._calls[key] = self.attempt(self.value, function.body)
        result, fault = self._calls[key]
        self.fail_if(fault if result is not None else 1)
        return result

    def bindings(
        self, steps: Sequence[Binder | Expr], ordered: bool, take: Callable[[], Symbolic]
    ) -> list[Item]:
        """What `take` gives for each binding that may pass the tests, with the condition that it does."""
        if not steps:
            return [(1, take())]
        found: list[Item] = []
        for condition in self._passes(steps[0], ordered):
            inner = self.under(condition, self.bindings, steps[1:], ordered, take) or ()
            found += [(both(condition, test), value) for test, value in inner]
        return found

    def _passes(self, step: Binder | Expr, ordered: bool) -> Any:
        """A condition for each way past a binder or test, yielded with the names bound."""
        if not isinstance(step, Binder):
            yield self.value(step)
            return
        source = self.value(step.source)
        for condition, element in values.ascending(source) if ordered else values.distinct(source):
            self.bind(step.pattern, element)
            yield condition

    def _each(self, each: Each) -> Symbolic:
        steps = schedule(each.binders, each.guard)
        if each.kind in ("any", "all"):
            found = self._seek(steps, each)
            return found if each.kind == "any" else negate(found)
        elements = self.bindings(steps, each.kind == "list", lambda: self.value(each.element))
        if each.kind == "list":
            return collections.appended((), elements)
        return values.set_of(elements) if each.kind == "set" else Bag((), elements)

    def _seek(self, steps: Sequence[Binder | Expr], each: Each) -> Term:
        """Whether some binding decides an `any` or `all`."""
        if not steps:
            element: Term = self.value(each.element)
            return element if each.kind == "any" else negate(element)
        tried = []
        for condition in self._passes(steps[0], order_matters(each)):
            found, fault = self.attempt(self._deeper, condition, self._seek, steps[1:], each)
            tried.append((both(condition, found or 0), fault))
            if tried[-1][0] == 1:
                break
        return self._first_of(tried)

    def _deeper(self, condition: Term, action: Callable[..., Term], *arguments: Any) -> Term | None:
        self.depth += 1
        try:
            return self.under(condition, action, *arguments)
        finally:
            self.depth -= 1

    def _first_of(self, tried: Sequence[tuple[Term, Term]]) -> Term:
        """Whether one of these holds. The error of each counts only if none before it holds."""
        fault: Term = 0
        for holds, own in reversed(tried):
            fault = either(own, both(negate(holds), fault)) if fault != 0 else own
        self.fail_if(fault)
        return some(holds for holds, _ in tried)

    def _op(self, op: Op) -> Symbolic:
        name, operands = op.op, op.operands
        if name in ("and", "or"):
            tried = []
            for operand in operands:
                value, fault = self.attempt(self._deeper, 1, self.value, operand)
                tried.append((value or 0 if name == "or" else negate(value or 0), fault))
                if tried[-1][0] == 1:
                    break
            return self._first_of(tried) if name == "or" else negate(self._first_of(tried))
        if name == "if":
            test = self.value(operands[0])
            one, other = (
                self.under(test, self.value, operands[1]),
                self.under(negate(test), self.value, operands[2]),
            )
            self.fail_if(int(one is None and other is None))
            return values.select(test, one, other)
        if name == "in" and isinstance(operands[1], Op) and operands[1].op == "..":
            element = self.value(operands[0])
            return values.contains(Span(*map(self.value, operands[1].operands)), element)
        args = [self.value(operand) for operand in operands]
        match name:
            case "<" | "<=" | ">" | ">=":
                smaller, larger = args if "<" in name else args[::-1]
                if isinstance(operands[0].type, SetType | BagType):
                    inside = values.includes(larger, smaller)
                    return inside if "=" in name else both(inside, negate(values.includes(smaller, larger)))
                return negate(values.less(larger, smaller)) if "=" in name else values.less(smaller, larger)
            case "==" | "!=":
                return values.equal(*args) if name == "==" else negate(values.equal(*args))
            case "in":
                return values.contains(args[1], args[0])
            case "next":
                return self.next_player(args[0])
            case "not" | "abs" | "count" | "sum" | "|" | "reach":
                return _DIRECT[name](*args)
            case "neg":
                return _partwise(lambda part: numbers.minus(0, part), args[0])
            case "tuple":
                return tuple(args)
            case "bag":
                return Bag((), [(1, element) for element in args])
            case "list" | "item" | "slice":
                return self._of_list(op, args)
            case "+" if isinstance(op.type, ListType):
                return collections.appended(args[0].slots, args[1].slots)
            case "lookup":
                found, lacking = collections.entry(args[0], self.pinned(args[1]))
                self.fail_if(lacking if found is not None else 1)
                return found
            case "**":
                return self._power(*args)
            case "set":
                return values.set_of((1, self.pinned(element)) for element in args)
            case "&":
                return collections.filtered(args[0], args[1], True)
            case "-" if isinstance(op.type, SetType):
                return collections.filtered(args[0], args[1], False)
            case "+" if isinstance(op.type, BagType):
                return collections.joined(*args)
            case "-" if isinstance(op.type, BagType):
                rest, lacks = collections.without(*args)
                self.fail_if(lacks)
                return rest
            case "+" | "-":
                return _partwise(numbers.plus if op.op == "+" else numbers.minus, *args)
            case "*":
                factor, vector = args[::-1] if isinstance(args[0], tuple) else args
                return _partwise(lambda part: self._product(factor, part, fails_itself(op)), vector)
            case "//" | "%":
                self.fail_if(numbers.same(args[1], 0))
                return (numbers.quotient if op.op == "//" else numbers.remainder)(*args)
            case "min" | "max":
                self.fail_if(collections.is_empty(args[0]))
                return self.least_or_greatest(args[0], op.op == "min")
            case "..":
                self.fail_if(numbers.below(MAX_ELEMENTS, collections.size(Span(*args))))
                return Span(*args)
            case "grid":
                columns, rows = (values.items(Span(1, last)) for last in args)
                self.graph.spend(len(columns) * len(rows))
                return values.set_of((both(a, b), (x, y)) for (a, x), (b, y) in product(columns, rows))
            case _:
                assert_never(name)

    def _of_list(self, op: Op, args: Sequence[Symbolic]) -> Symbolic:
        if op.op == "list":
            return List([(1, element) for element in args])
        whole, first, last = args[0], args[1], args[-1]
        beyond = numbers.below(collections.size(whole), last)
        backwards = numbers.below(numbers.plus(last, 1), first)
        self.fail_if(some((numbers.below(first, 1), beyond, backwards)))
        found = (
            collections.item_at(whole, first) if op.op == "item" else collections.sliced(whole, first, last)
        )
        self.fail_if(int(found is None))
        return found

    def _power(self, base: Term, exponent: Term) -> Term:
        self.fail_if(numbers.below(exponent, 0))
        # Only 0, 1 and -1 have powers above the 63rd, and theirs repeat.
        if high(exponent) > 63:
            reduced = numbers.plus(62, numbers.remainder(exponent, 2))
            exponent = numbers.select(numbers.below(exponent, 62), exponent, reduced)
        options: list[Item] = []
        power: Term | None = 1
        for count in range(min(high(exponent), 63) + 1):
            if count:
                power = self.under(numbers.below(count - 1, exponent), self._product, power, base, True)
            if power is None:
                break
            options.append((numbers.same(exponent, count), power))
        found: Term = values.choose(options)
        return found

    def _product(self, one: Term, other: Term, checked: bool) -> Term:
        if not checked or _largest(one) * _largest(other) <= MAX_INTEGER:
            return numbers.times(one, other)
        room = numbers.quotient(MAX_INTEGER, numbers.larger(numbers.magnitude(other), 1))
        fits = either(numbers.same(other, 0), negate(numbers.below(room, numbers.magnitude(one))))
        self.fail_if(negate(fits))
        return numbers.limited_product(numbers.select(fits, one, 0), other, MAX_INTEGER)


def _largest(term: Term) -> int:
    return max(-low(term), high(term))


def _any(options: Sequence[tuple[Term, int]]) -> Term:
    return some(test for test, _ in options)


def _as_collection(axis: dict[Symbolic, int]) -> Symbolic:
    if all(isinstance(index, int) for index in axis) and max(axis) - min(axis) == len(axis) - 1:
        return Span(min(axis), max(axis))
    return values.set_of((1, index) for index in axis)


def _partwise(action: Callable[..., Term], *vectors: Symbolic) -> Symbolic:
    if isinstance(vectors[0], tuple):
        return tuple([_partwise(action, *parts) for parts in zip(*vectors, strict=True)])
    return action(*vectors)


_DIRECT: dict[str, Callable[..., Symbolic]] = {
    "not": negate,
    "abs": numbers.magnitude,
    "count": collections.size,
    "sum": collections.sum_of,
    "|": collections.union,
    "reach": collections.reach,
}
