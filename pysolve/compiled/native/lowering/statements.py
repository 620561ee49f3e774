"""Statements. Each method says whether control can go on to the next one."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from types import FunctionType

from ..subset import Struct, size_of
from ..subset.memory import Type, is_a, parts_of
from .builder import Builder, Known, Operand, Refused, Value, kind_of, llvm_type
from .expressions import Expressions, Link, outside
from .operators import binary


@dataclass
class _Loop:
    next: str
    done: str
    broken: bool = False


class Body(Expressions):
    def __init__(self, function: FunctionType, code: Builder, link: Link, result: Type) -> None:
        super().__init__(function, code, link)
        self._result = result
        self._loops: list[_Loop] = []

    def set(self, name: str, operand: Operand, declared: Type = None) -> None:
        """A variable keeps the type that it first has."""
        if name not in self.variables:
            kind = declared or kind_of(operand)
            self.variables[name] = kind, self.code.alloca(llvm_type(kind))
        kind, address = self.variables[name]
        self.code.do(f"store {self.code.given(operand, kind)}, ptr {address}, align 8")

    def block(self, statements: Sequence[ast.stmt]) -> bool:
        for statement in statements:
            with self.at(statement):
                if not self._statement(statement):
                    return False
        return True

    def _statement(self, node: ast.stmt) -> bool:
        match node:
            case ast.Pass() | ast.Assert() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self.evaluate(value)
            case ast.Assign(targets, value):
                operand = self.evaluate(value)
                for target in targets:
                    self._assign(target, operand)
            case ast.AnnAssign(ast.Name(name), annotation, ast.expr() as value):
                if not isinstance(declared := self.evaluate(annotation), Known):
                    raise outside(annotation)
                self.set(name, self.evaluate(value), declared.value)
            case ast.AugAssign(ast.Name(name) as target, op, value):
                self.set(name, binary(self.code, op, self.evaluate(target), self.evaluate(value)))
            case ast.AugAssign(target, op, value):
                kind, address = self._place(target)
                old = self.code.load(kind, address)
                self.code.store(kind, address, binary(self.code, op, old, self.evaluate(value)))
            case ast.If(test, body, orelse):
                return self._if(self.test(test), body, orelse)
            case ast.While(test, body, []):
                return self._while(test, body)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), args, []), body, []) if (
                0 < len(args) < 4
            ):
                self._count(name, [self.evaluate(arg) for arg in args], body)
            case ast.For(target, items, body, []):
                self._unroll(target, self.evaluate(items), body)
            case ast.Break():
                self._loops[-1].broken = True
                self._jump(self._loops[-1].done)
                return False
            case ast.Continue():
                self._jump(self._loops[-1].next)
                return False
            case ast.Return(value):
                self.leave(self.evaluate(value) if value else Known(None))
                return False
            case ast.While() | ast.For():
                raise Refused("a loop cannot have an `else`")
            case _:
                raise outside(node)
        return True

    def leave(self, operand: Operand) -> None:
        if (self._result is None) != (operand == Known(None)):
            raise Refused("this function returns " + ("nothing" if self._result is None else "a value"))
        self.code.do("ret void" if self._result is None else f"ret {self.code.given(operand, self._result)}")

    def _place(self, target: ast.expr) -> tuple[Type, str]:
        if isinstance(target, ast.Attribute):
            return self.field(self.evaluate(target.value), target.attr)
        if isinstance(target, ast.Subscript):
            return self.element(self.evaluate(target.value), self.evaluate(target.slice))
        raise outside(target)

    def _assign(self, target: ast.expr, operand: Operand) -> None:
        if isinstance(target, ast.Name):
            self.set(target.id, operand)
        elif isinstance(target, ast.Tuple):
            if len(parts_of(kind_of(operand), tuple)) != len(target.elts):
                raise Refused(f"expected a tuple of {len(target.elts)}")
            for place, part in enumerate(target.elts):
                self._assign(part, self.item(operand, Known(place)))
        else:
            kind, address = self._place(target)
            if isinstance(target, ast.Subscript) and is_a(kind, Struct):
                source, size = self.code.given(operand, kind), f"i64 {size_of(kind)}"
                self.code.intrinsic("void", "memmove.p0.p0.i64", f"ptr {address}", source, size, "i1 false")
            else:
                self.code.store(kind, address, operand)

    def _jump(self, label: str) -> None:
        self.code.do(f"br label %{label}")

    def _enter_if(self, test: Operand, otherwise: str) -> None:
        inside = self.code.fresh()
        self.code.do(f"br {self.code.value(test)}, label %{inside}, label %{otherwise}")
        self.code.start(inside)

    def _then(self, statements: Sequence[ast.stmt], label: str) -> bool:
        if goes_on := self.block(statements):
            self._jump(label)
        return goes_on

    def _if(self, test: Operand, body: Sequence[ast.stmt], orelse: Sequence[ast.stmt]) -> bool:
        if isinstance(test, Known):
            return self.block(body if test.value else orelse)
        otherwise, done = self.code.fresh(), self.code.fresh()
        self._enter_if(test, otherwise)
        goes_on = self._then(body, done)
        self.code.start(otherwise)
        goes_on |= self._then(orelse, done)
        if goes_on:
            self.code.start(done)
        return goes_on

    def _repeat(self, body: Sequence[ast.stmt], loop: _Loop) -> None:
        self._loops.append(loop)
        self._then(body, loop.next)
        self._loops.pop()

    def _while(self, condition: ast.expr, body: Sequence[ast.stmt]) -> bool:
        loop = _Loop(self.code.fresh(), self.code.fresh())
        self._jump(loop.next)
        self.code.start(loop.next)
        test = self.test(condition)
        self._enter_if(test, loop.done)
        self._repeat(body, loop)
        self.code.start(loop.done)
        if endless := test == Known(True) and not loop.broken:
            self.code.do("unreachable")
        return not endless

    def _count(self, name: str, bounds: list[Operand], body: Sequence[ast.stmt]) -> None:
        code = self.code
        bounds = [Known(0), *bounds] if len(bounds) == 1 else bounds
        start, stop, step = (code.given(bound, int) for bound in [*bounds, Known(1)][:3])
        if step.text == "0":
            raise Refused("the step of a range must not be zero")
        before, head, following, loop = (
            code.block,
            code.fresh(),
            code.fresh(),
            _Loop(code.fresh(), code.fresh()),
        )
        self._jump(head)
        code.start(head)
        counter = Value(int, code.let(f"phi i64 [{start.text}, %{before}], [%{following}, %{loop.next}]"))
        rising = Value(bool, code.let(f"icmp sgt {step}, 0"))
        below, above = (Value(bool, code.let(f"icmp {how} {counter}, {stop.text}")) for how in ("slt", "sgt"))
        self._enter_if(code.choose(rising, below, above), loop.done)
        self.set(name, counter)
        self._repeat(body, loop)
        code.start(loop.next)
        code.do(f"%{following} = add {counter}, {step.text}")
        self._jump(head)
        code.start(loop.done)

    def _unroll(self, target: ast.expr, items: Operand, body: Sequence[ast.stmt]) -> None:
        if not (isinstance(items, Known) and isinstance(items.value, tuple)):
            raise Refused("a `for` goes over a range, or a tuple of constants")
        done = self.code.fresh()
        for item in items.value:
            loop = _Loop(self.code.fresh(), done)
            self._assign(target, Known(item))
            self._repeat(body, loop)
            self.code.start(loop.next)
        self._jump(done)
        self.code.start(done)
