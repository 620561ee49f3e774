"""Expressions. Whatever is made only of constants is worked out by CPython, at compile time."""

import ast
import builtins
import inspect
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from types import FunctionType
from typing import Any

from ..subset import Struct
from ..subset.marks import External
from ..subset.memory import Field, Type, element_of, is_a, name_of, parts_of
from .builder import Builder, Known, Operand, Refused, Value, kind_of, llvm_type, tuple_of
from .builtins import BUILTINS, PURE, construct, is_number
from .operators import binary, compare, folded, unary

# Gives a function's symbol and signature, and sees that it gets defined.
Link = Callable[[FunctionType | External], tuple[str, inspect.Signature]]


class OutsideSubset(SyntaxError):
    """A kernel's text cannot be lowered. A traceback shows the line, as for Python's own syntax errors."""

    def __str__(self) -> str:
        return f"{self.filename}:{self.lineno}: {self.msg}"


def outside(node: ast.AST) -> Refused:
    return Refused(f"`{ast.unparse(node).splitlines()[0]}` is not in the subset")


class Expressions:
    def __init__(self, function: FunctionType, code: Builder, link: Link) -> None:
        self.function, self.code, self._link = function, code, link
        # The type of each variable, and its alloca.
        self.variables: dict[str, tuple[Type, str]] = {}

    @contextmanager
    def at(self, node: ast.expr | ast.stmt) -> Iterator[None]:
        try:
            yield
        except Refused as reason:
            raise self._located(node, reason) from None

    def _located(self, node: ast.expr | ast.stmt, reason: Refused) -> OutsideSubset:
        return OutsideSubset(str(reason), (self.function.__code__.co_filename, node.lineno, None, None))

    def evaluate(self, node: ast.expr) -> Operand:
        try:
            return self._evaluate(node)
        except Refused as reason:
            raise self._located(node, reason) from None

    def _evaluate(self, node: ast.expr) -> Operand:
        code = self.code
        match node:
            case ast.Name(name):
                return self._name(name)
            case ast.Constant(value) if isinstance(value, int | float | None):
                return Known(value)
            case ast.Attribute(base, name):
                return self._attribute(self.evaluate(base), name)
            case ast.Call():
                return self._call(node)
            case ast.BinOp(left, op, right):
                return binary(code, op, self.evaluate(left), self.evaluate(right))
            case ast.UnaryOp(ast.Not(), operand):
                return binary(code, ast.BitXor(), self.test(operand), Known(True))
            case ast.UnaryOp(op, operand):
                return unary(code, op, self.evaluate(operand))
            case ast.Compare(left, ops, rights):
                return self._chain(self.evaluate(left), ops, rights)
            case ast.BoolOp(op, parts):
                return self._short_circuit(op, parts, self._boolean)
            case ast.IfExp(test, one, other):
                return self._either(self.test(test), lambda: self.evaluate(one), lambda: self.evaluate(other))
            case ast.Subscript(base, ast.Slice(ast.expr() as start, None, None)):
                array = code.value(self.evaluate(base))
                return Value(array.kind, self.element(array, self.evaluate(start))[1])
            case ast.Subscript(base, index):
                return self.item(self.evaluate(base), self.evaluate(index))
            case ast.Tuple(parts):
                return self._tuple([self.evaluate(part) for part in parts])
        raise outside(node)

    def test(self, node: ast.expr) -> Operand:
        """Where only its truth matters, any number will do."""
        if isinstance(node, ast.BoolOp):
            return self._short_circuit(node.op, node.values, self.test)
        operand = self.evaluate(node)
        return Known(bool(operand.value)) if isinstance(operand, Known) else self.code.convert(operand, bool)

    def _boolean(self, node: ast.expr) -> Operand:
        if kind_of(operand := self.evaluate(node)) is not bool:
            raise Refused("outside a condition, `and` and `or` take only bools")
        return operand

    def _name(self, name: str) -> Operand:
        if name in self.variables:
            kind, address = self.variables[name]
            return Value(kind, self.code.let(f"load {llvm_type(kind)}, ptr {address}, align 8"))
        if name in self.function.__code__.co_varnames:
            raise Refused(f"{name} is used before it is set")
        for scope in (self.function.__globals__, vars(builtins)):
            if name in scope:
                return Known(scope[name])
        raise Refused(f"{name} is not defined")

    def field(self, struct: Operand, name: str) -> tuple[Type, str]:
        """Its type and address."""
        field = getattr(kind_of(struct), name, None)
        if not isinstance(field, Field):
            raise Refused(f"{name_of(kind_of(struct))} has no field {name}")
        return field.kind, self.code.offset(self.code.value(struct).text, field.offset)

    def element(self, array: Operand, index: Operand) -> tuple[Type, str]:
        """Its type and address."""
        if not (kind := element_of(kind_of(array))):
            raise Refused(f"expected an array, not {name_of(kind_of(array))}")
        return kind, self.code.element(kind, self.code.value(array), index)

    def _attribute(self, base: Operand, name: str) -> Operand:
        if isinstance(base, Known):
            return folded(getattr, base.value, name)
        return self.code.load(*self.field(base, name))

    def item(self, base: Operand, index: Operand) -> Operand:
        if isinstance(base, Known):
            if isinstance(index, Known):
                return folded(operator.getitem, base.value, index.value)
            return self._look_up(base, index)
        if (kinds := parts_of(base.kind, tuple)) and isinstance(index, Known):
            place = folded(operator.getitem, range(len(kinds)), index.value).value
            return Value(kinds[place], self.code.let(f"extractvalue {base}, {place}"))
        kind, address = self.element(base, index)
        return Value(kind, address) if is_a(kind, Struct) else self.code.load(kind, address)

    def _look_up(self, table: Known, index: Value) -> Value:
        code, kinds = self.code, set(parts_of(kind_of(table), tuple))
        if len(kinds) != 1 or not is_number(kind := kinds.pop()) or kind is bool:
            raise Refused("a table must be a tuple of numbers of one type")
        entries = ", ".join(str(code.value(Known(entry))) for entry in table.value)
        name = f"@constants{len(code.declarations)}"
        code.declarations[name] = f"{name} = private constant <{{{llvm_type(kind_of(table))[1:-1]}}}> "
        code.declarations[name] += f"<{{{entries}}}>, align 8"
        return code.load(kind, code.element(kind, Value(Struct, name), index))

    def _tuple(self, parts: list[Operand]) -> Operand:
        if all(isinstance(part, Known) for part in parts):
            return Known(tuple(part.value for part in parts if isinstance(part, Known)))
        whole = Value(tuple_of([kind_of(part) for part in parts]), "undef")
        for place, part in enumerate(parts):
            whole = Value(whole.kind, self.code.let(f"insertvalue {whole}, {self.code.value(part)}, {place}"))
        return whole

    def _either(self, test: Operand, one: Callable[[], Operand], other: Callable[[], Operand]) -> Operand:
        if isinstance(test, Known):
            return one() if test.value else other()
        code, kind, arrivals = self.code, None, []
        first, second, done = code.fresh(), code.fresh(), code.fresh()
        code.do(f"br {test}, label %{first}, label %{second}")
        for label, branch in ((first, one), (second, other)):
            code.start(label)
            result = branch()
            kind = kind or kind_of(result)
            arrivals.append(f"[{code.given(result, kind).text}, %{code.block}]")
            code.do(f"br label %{done}")
        code.start(done)
        return Value(kind, code.let(f"phi {llvm_type(kind)} {', '.join(arrivals)}"))

    def _short_circuit(
        self, op: ast.boolop, parts: Sequence[ast.expr], truth: Callable[[ast.expr], Operand]
    ) -> Operand:
        first = truth(parts[0])
        if len(parts) == 1:
            return first
        rest = partial(self._short_circuit, op, parts[1:], truth)
        if isinstance(op, ast.And):
            return self._either(first, rest, lambda: Known(False))
        return self._either(first, lambda: Known(True), rest)

    def _chain(self, left: Operand, ops: Sequence[ast.cmpop], rights: Sequence[ast.expr]) -> Operand:
        right = self.evaluate(rights[0])
        holds = compare(self.code, ops[0], left, right)
        if len(ops) == 1:
            return holds
        return self._either(holds, lambda: self._chain(right, ops[1:], rights[1:]), lambda: Known(False))

    def _callee(self, node: ast.expr) -> tuple[Any, list[Operand]]:
        """With the struct whose method it is, if any."""
        if isinstance(node, ast.Attribute):
            base = self.evaluate(node.value)
            if isinstance(base, Value) and inspect.isfunction(method := getattr(base.kind, node.attr, None)):
                return method, [base]
            callee = self._attribute(base, node.attr)
        else:
            callee = self.evaluate(node)
        if not (isinstance(callee, Known) and callable(callee.value)):
            raise Refused(f"{ast.unparse(node)} is not a function")
        return callee.value, []

    def _call(self, node: ast.Call) -> Operand:
        callee, args = self._callee(node.func)
        if callee not in BUILTINS and isinstance(callee, FunctionType | External):
            args += map(self.evaluate, node.args)
            return self._apply(
                callee, args, {str(word.arg): self.evaluate(word.value) for word in node.keywords}
            )
        if node.keywords or not (callee in BUILTINS or is_number(callee) or is_a(callee, Struct)):
            raise outside(node)
        args += map(self.evaluate, node.args)
        if (callee in PURE or is_number(callee)) and all(isinstance(arg, Known) for arg in args):
            return folded(callee, *(arg.value for arg in args if isinstance(arg, Known)))
        if isinstance(callee, type):
            return construct(self.code, callee, *args)
        if not (lower := BUILTINS[callee]):
            raise Refused(f"{callee.__name__} takes only what is fixed at compile time")
        folded(inspect.signature(lower).bind, self.code, *args)
        return lower(self.code, *args)

    def _apply(
        self, callee: FunctionType | External, args: list[Operand], keywords: dict[str, Operand]
    ) -> Operand:
        symbol, signature = self._link(callee)
        bound = folded(lambda: signature.bind(*args, **keywords)).value.arguments
        values = [
            self.code.given(bound.get(name, Known(parameter.default)), parameter.annotation)
            for name, parameter in signature.parameters.items()
        ]
        kind = signature.return_annotation
        result = self.code.call(llvm_type(kind), symbol, *values)
        return Known(None) if kind is None else Value(kind, result)
