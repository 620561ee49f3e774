"""Expressions as Python source.

No text of the user's enters the source: every name is numbered, and constants are passed as objects.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from math import prod
from typing import Any, assert_never

from pysolve.model.errors import InputError

from ..inspection import as_written, children, facts, fails_itself, in_order, order_matters, schedule
from ..tree import At, Binder, Call, Const, Each, Expr, Function, Local, Op, Pattern, Read, Variable
from ..types import BagType, EnumType, ListType, SetType, TupleType, Type, Value, element_of
from ..values import ascending, needs_order_key, order_key
from . import runtime

Meter = Callable[[Collection[Value], int], Collection[Value]]
# As many as `n + 1` takes.
_CHEAP_STEPS = 3
# The answers kept for each part of the rules that does not read the state.
_REMEMBERED = 4096
# What adding an element to a set costs, in steps.
_BUILDING = 4


class Coder:
    """Writes one module of Python. With a meter, all its work is counted and none is remembered."""

    def __init__(self, meter: Meter | None = None) -> None:
        self._metered = meter is not None
        self._names: dict[Local | Variable | Function, str] = {}
        self._lines: list[str] = []
        self._globals: dict[str, Any] = vars(runtime) | {
            "spend": meter or runtime.Pace(),
            "order_key": order_key,
            "remembered": lru_cache(maxsize=_REMEMBERED),
        }

    def define(self, parameters: Iterable[str], body: Iterable[str], remembered: bool = False) -> str:
        """Add a function, and give its name."""
        lines = [f"    {line}" for line in body]
        name = f"f{len(self._lines)}"
        decorator = ["@remembered"] if remembered and not self._metered else []
        self._lines += [*decorator, f"def {name}({', '.join(parameters)}):", *lines]
        return name

    def run(self, at: At) -> dict[str, Any]:
        """The functions, by name."""
        try:
            exec(compile("\n".join(self._lines), "<rules>", "exec"), self._globals)
        except (SyntaxError, RecursionError, MemoryError):
            message = "these rules are past the nesting limit of Python"
            raise InputError(message, at.location(), "split the deepest rule into several") from None
        return self._globals

    def constant(self, value: object) -> str:
        if isinstance(value, int):
            return repr(value)
        name = f"k{len(self._globals)}"
        self._globals[name] = value
        return name

    def name(self, named: Local | Variable) -> str:
        return self._names.setdefault(named, f"v{len(self._names)}")

    def pattern(self, pattern: Pattern) -> str:
        return (
            self.name(pattern) if isinstance(pattern, Local) else f"({', '.join(map(self.pattern, pattern))})"
        )

    def code(self, expr: Expr) -> str:
        """Source that can stand as an operand."""
        match expr:
            case Const():
                return self.constant(expr.value)
            case Local():
                return self.name(expr)
            case Read():
                return self.cell(expr.variable, expr.indices, expr.at)
            case Call():
                reads = map(self.name, in_order(facts(expr.function.body).reads))
                return (
                    f"{self._function(expr.function)}({', '.join([*map(self.code, expr.arguments), *reads])})"
                )
            case Each() if not facts(expr).reads and not self._metered:
                free = [self.name(local) for local in as_written(facts(expr).free)]
                return f"{self.define(free, [f'return {self._each(expr)}'], True)}({', '.join(free)})"
            case Each():
                return self._each(expr)
            case Op():
                return self._op(expr)
            case _:
                assert_never(expr)

    def cell(self, variable: Variable, indices: Sequence[Expr], at: At) -> str:
        terms = []
        for number, (axis, index) in enumerate(zip(variable.axes, indices, strict=True)):
            offset = self.code(index)
            if not axis.is_whole_type:
                offset = f"{self.constant(runtime.Offsets(variable, axis, at))}[{offset}]"
            stride = prod(len(later.values) for later in variable.axes[number + 1 :])
            terms.append(offset if stride == 1 else f"{offset} * {stride}")
        return f"{self.name(variable)}[{' + '.join(terms)}]" if terms else self.name(variable)

    def elements(self, source: Expr, ordered: bool, weight: int = 1) -> str:
        """What a `for` runs through."""
        element = element_of(source.type)
        if isinstance(source, Const):
            items = self.constant(ascending(source.value, element) if ordered else source.value)
            return f"spend({items}, {weight})" if self._metered else items
        if isinstance(source, Op) and source.op == "..":
            items = f"span({', '.join(map(self.code, source.operands))}, {self.constant(source)})"
        elif ordered and isinstance(source.type, SetType):
            items = f"sorted({self.code(source)}{_key(element)})"
        else:
            items = self.code(source)
        return f"spend({items}, {weight})"

    def clauses(self, binders: Sequence[Binder], guard: Expr | None, ordered: bool, weight: int = 1) -> str:
        """The `for` and `if` parts of a comprehension."""
        steps = schedule(binders, guard)
        # Python wants a `for` before any `if`.
        written = [] if isinstance(steps[0], Binder) else ["for _ in (0,)"]
        for step in steps:
            if isinstance(step, Binder):
                written.append(
                    f"for {self.pattern(step.pattern)} in {self.elements(step.source, ordered, weight)}"
                )
            else:
                written.append(f"if {self.code(step)}")
        return " ".join(written)

    def _function(self, function: Function) -> str:
        if function not in self._names:
            reads = in_order(facts(function.body).reads)
            parameters = [f"a{number}" for number in range(len(function.parameters))]
            body = [f"{self.pattern(pattern)} = a{n}" for n, pattern in enumerate(function.parameters)]
            if self._metered:
                body.append(f"spend((0,), {_size(function.body)})")
            each = function.body if isinstance(function.body, Each) else None
            body.append(f"return {self._each(each) if each else self.code(function.body)}")
            self._names[function] = self.define([*parameters, *map(self.name, reads)], body, not reads)
        return self._names[function]

    def _generator(self, each: Each) -> str:
        weight = _BUILDING + _size(each) if self._metered else facts(each).steps
        return (
            f"{self.code(each.element)} {self.clauses(each.binders, each.guard, order_matters(each), weight)}"
        )

    def _each(self, each: Each) -> str:
        match each:
            case Each(kind="set"):
                return f"frozenset([{self._generator(each)}])"
            case Each(kind="bag"):
                return _bag(f"[{self._generator(each)}]", each.type)
            case Each(kind="list"):
                return f"tuple([{self._generator(each)}])"
            # "Some line is complete" is the hottest test of most board games.
            case Each(
                kind="any",
                element=Op(op="<=", operands=(line, Read(type=SetType()) as held)),
                binders=(Binder(pattern, lines),),
                guard=None,
            ) if line is pattern and line not in facts(held).free and not facts(held).can_fail:
                return f"any(map({self.code(held)}.issuperset, {self.elements(lines, False)}))"
            case _:
                return f"{each.kind}({self._generator(each)})"

    def _op(self, op: Op) -> str:
        name, operands = op.op, op.operands
        if name in ("count", "sum", "min", "max"):
            return self._summary(op)
        if name == "in" and isinstance(operands[1], Op) and operands[1].op == "..":
            low, high = map(self.code, operands[1].operands)
            return f"({self.code(operands[0])} in range({low}, {high} + 1))"
        if name == "..":
            return f"frozenset({self.elements(op, False)})"
        if isinstance(op.type, TupleType) and name in ("+", "-", "*", "neg"):
            return self._vector(op)
        counted = name not in ("if", "in", "lookup", "item") or isinstance(operands[1].type, BagType)
        codes = [self._counted(operand) if counted else self.code(operand) for operand in operands]
        of_bags = isinstance(op.type, BagType)
        match name:
            case "<" | "<=" | ">" | ">=":
                return _comparison(name, codes[0], codes[1], operands[0].type)
            case "tuple":
                return f"({', '.join(codes)})"
            case "set":
                return f"frozenset([{', '.join(codes)}])"
            case "bag":
                return f"({codes[0]},)" if len(codes) == 1 else _bag(f"[{', '.join(codes)}]", op.type)
            case "list":
                return f"({''.join(f'{code}, ' for code in codes)})"
            case "+" if isinstance(op.type, ListType):
                return f"spend({' + '.join(codes)}, 1)"
            case "**" | "lookup" | "item" | "slice":
                function = {"**": "power", "slice": "stretch"}.get(name, name)
                return f"{function}({', '.join(codes)}, {self.constant(op)})"
            case "+" if of_bags and any(isinstance(part, Op) and part.op == "bag" for part in operands):
                return _bag(" + ".join(codes), op.type)
            case "+" if of_bags:
                # A bag that is added to itself doubles, so the memory limit must get its say.
                return _bag(f"spend({' + '.join(codes)}, 1)", op.type)
            case "-" if of_bags:
                return f"without({', '.join(codes)}, {self.constant(op)})"
            case "if":
                return f"({codes[1]} if {codes[0]} else {codes[2]})"
            case "neg" | "not":
                return f"({'-' if name == 'neg' else 'not '}{codes[0]})"
            case "next":
                assert isinstance(op.type, EnumType)
                return f"(({codes[0]} + 1) % {len(op.type.members)})"
            case "abs" | "reach":
                return f"{name}({', '.join(codes)})"
            case "grid":
                return f"spend(grid({', '.join(codes)}, {self.constant(op)}), {_BUILDING})"
            case "//" | "%" if fails_itself(op):
                return f"({codes[0]} {name} divisor({codes[1]}, {self.constant(op)}))"
            case "*" if fails_itself(op):
                return f"bounded({codes[0]} * {codes[1]}, {self.constant(op.at)})"
            case "+" | "-" | "*" | "//" | "%" | "|" | "&" | "==" | "!=" | "in" | "and" | "or":
                return f"({f' {name} '.join(codes)})"
            case _:
                assert_never(name)

    def _counted(self, operand: Expr) -> str:
        is_collection = isinstance(operand.type, SetType | BagType | ListType)
        return f"spend({self.code(operand)}, 1)" if self._metered and is_collection else self.code(operand)

    def _summary(self, op: Op) -> str:
        (collection,) = op.operands
        # None of these needs its bag sorted.
        if isinstance(collection, Each) and collection.kind == "bag":
            items = f"[{self._generator(collection)}]"
        elif isinstance(collection, Op) and collection.op == "bag":
            items = f"[{', '.join(map(self.code, collection.operands))}]"
        else:
            items = self.code(collection) if op.op == "count" else self._counted(collection)
        if op.op in ("count", "sum"):
            return f"{'len' if op.op == 'count' else 'sum'}({items})"
        return f"{op.op}({items} or filled((), {self.constant(op)}){_key(op.type)})"

    def _vector(self, op: Op) -> str:
        if _splits(op):
            return f"({', '.join(self._components(op))})"
        codes = [self.code(operand) for operand in op.operands]
        if op.op == "neg":
            return f"scale(-1, {codes[0]})"
        if op.op != "*":
            return f"add({codes[0]}, {codes[1] if op.op == '+' else f'scale(-1, {codes[1]})'})"
        scaled = f"scale({', '.join(codes[::-1] if isinstance(op.operands[0].type, TupleType) else codes)})"
        return f"bounded({scaled}, {self.constant(op.at)})" if fails_itself(op) else scaled

    def _components(self, vector: Expr) -> list[str]:
        """Each number of a vector that `_splits`."""
        assert isinstance(vector.type, TupleType)
        match vector:
            case Const():
                return [self.constant(part) for part in vector.value]
            case Op(op="tuple"):
                return [self.code(part) for part in vector.operands]
            case Op(op="*"):
                factor, scaled = _factor_first(vector)
                products = [f"({self.code(factor)} * {part})" for part in self._components(scaled)]
                if not fails_itself(vector):
                    return products
                return [f"bounded({product}, {self.constant(vector.at)})" for product in products]
            case Op(op=sign, operands=(left, right)):
                pairs = zip(self._components(left), self._components(right), strict=True)
                return [f"({one} {sign} {other})" for one, other in pairs]
            case _:
                return [f"{self.code(vector)}[{number}]" for number in range(len(vector.type.parts))]


def _splits(vector: Expr) -> bool:
    """Whether a vector can be worked out number by number, with nothing costly computed twice."""
    if not isinstance(vector.type, TupleType) or any(isinstance(p, TupleType) for p in vector.type.parts):
        return False
    if isinstance(vector, Op) and vector.op == "*":
        factor, scaled = _factor_first(vector)
        return facts(factor).steps <= _CHEAP_STEPS and _splits(scaled)
    if isinstance(vector, Op):
        return vector.op == "tuple" or (vector.op in ("+", "-") and all(map(_splits, vector.operands)))
    return isinstance(vector, Const | Local)


def _factor_first(product: Op) -> tuple[Expr, Expr]:
    left, right = product.operands
    return (right, left) if isinstance(left.type, TupleType) else (left, right)


def _key(element: Type) -> str:
    return ", key=order_key" if needs_order_key(element) else ""


def _bag(items: str, bag: Type) -> str:
    return f"tuple(sorted({items}{_key(element_of(bag))}))"


def _comparison(sign: str, left: str, right: str, compared: Type) -> str:
    if isinstance(compared, BagType):
        larger, smaller = (left, right) if ">" in sign else (right, left)
        return f"includes({larger}, {smaller}, {'=' not in sign})"
    if isinstance(compared, TupleType | ListType) and needs_order_key(compared):
        return f"(order_key({left}) {sign} order_key({right}))"
    return f"({left} {sign} {right})"


def _size(expr: Expr) -> int:
    return 1 + sum(map(_size, children(expr)))
