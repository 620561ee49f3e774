"""An LLVM module: the functions that Python calls, and all that those reach."""

import ast
import inspect
import linecache
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any

from ..formulas import INTRINSICS
from ..subset import Struct
from ..subset.marks import External
from ..subset.memory import Field
from .builder import Builder, Known, Refused, Value, llvm_type
from .expressions import OutsideSubset
from .statements import Body

Function = FunctionType | External
# For the name of each external function, what writes its definition.
Externals = Mapping[str, Callable[[], str]]


@lru_cache(maxsize=64)
def _definitions(source: str) -> dict[int, ast.FunctionDef]:
    """The functions and methods, by their first line."""
    top = ast.parse(source).body
    nodes = [*top, *(node for owner in top if isinstance(owner, ast.ClassDef) for node in owner.body)]
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef))
    return {(node.decorator_list[0] if node.decorator_list else node).lineno: node for node in functions}


def _fault(function: Callable[..., Any], reason: object) -> OutsideSubset:
    code = inspect.unwrap(function).__code__
    return OutsideSubset(str(reason), (code.co_filename, code.co_firstlineno, None, None))


def _signature(function: Callable[..., Any]) -> inspect.Signature:
    signature = inspect.signature(function)
    for name, parameter in signature.parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise Refused(f"{function.__name__} must have a fixed number of parameters")
        if parameter.annotation is parameter.empty:
            raise Refused(f"the parameter {name} of {function.__name__} needs a type")
    if signature.return_annotation is signature.empty:
        raise Refused(f"{function.__name__} needs a return type")
    return signature


def _llvm_types(signature: inspect.Signature) -> list[str]:
    kinds = [signature.return_annotation, *(each.annotation for each in signature.parameters.values())]
    return [llvm_type(kind) for kind in kinds]


class Entry:
    """How Python calls a function: with the address of a struct, which has its arguments and its result."""

    def __init__(self, symbol: str, signature: inspect.Signature) -> None:
        self.symbol, self.signature = symbol, signature
        self.arguments = [f"argument{place}" for place in range(len(signature.parameters))]
        kinds = (parameter.annotation for parameter in signature.parameters.values())
        fields = dict(zip(self.arguments, kinds, strict=True))
        if signature.return_annotation is not None:
            fields["result"] = signature.return_annotation
        try:
            self.struct = type("Call", (Struct,), {"__annotations__": fields})
        except TypeError:
            raise Refused("a function that Python calls cannot take or return a tuple") from None

    def pack(self, args: Sequence[Any], keywords: Mapping[str, Any]) -> Struct:
        if keywords or len(args) != len(self.arguments):
            bound = self.signature.bind(*args, **keywords)
            bound.apply_defaults()
            args = tuple(bound.arguments.values())
        call: Struct = self.struct()
        for name, arg in zip(self.arguments, args, strict=True):
            setattr(call, name, arg)
        return call


class Module:
    def __init__(self, kernel: ModuleType, externals: Externals) -> None:
        self._kernel, self._externals = kernel, externals
        self._declarations = dict(INTRINSICS)
        self._texts: list[str] = []
        self._pending: list[Function] = []
        self.reached: dict[Function, tuple[str, inspect.Signature]] = {}
        self.entries: dict[Function, Entry] = {}

    def text(self) -> str:
        return "\n".join([*self._declarations.values(), *self._texts])

    def add_entry(self, function: Function) -> None:
        try:
            symbol, signature = self._link(function)
            entry = self.entries[function] = Entry(f"entry{len(self.entries)}", signature)
        except Refused as reason:
            raise _fault(function, reason) from None
        code = Builder(self._declarations)

        def place(name: str) -> tuple[Any, str]:
            field: Field = getattr(entry.struct, name)
            return field.kind, code.offset("%call", field.offset)

        kind = signature.return_annotation
        result = code.call(llvm_type(kind), symbol, *(code.load(*place(name)) for name in entry.arguments))
        if kind is not None:
            code.store(*place("result"), Value(kind, result))
        code.do("ret void")
        self._write(f"void @{entry.symbol}(ptr %call)", code)
        while self._pending:
            self._define(self._pending.pop())

    def _link(self, function: Function) -> tuple[str, inspect.Signature]:
        if function not in self.reached:
            signature = _signature(function)
            _llvm_types(signature)
            self.reached[function] = self._symbol(function), signature
            self._pending.append(function)
            for callback in function.callbacks if isinstance(function, External) else ():
                self._link_callback(callback)
        return self.reached[function]

    def _symbol(self, function: Function) -> str:
        if isinstance(function, External):
            if (name := function.prototype.__name__) not in self._externals:
                raise Refused(f"the kernel was given no definition of {name}")
            return f"@{name}"
        own = vars(self._kernel).get(function.__name__) is function
        return (
            f'@"kernel.{function.__name__}"' if own else f'@"{function.__module__}.{function.__qualname__}"'
        )

    def _link_callback(self, prototype: Callable[..., Any]) -> None:
        name, wanted = prototype.__name__, _signature(prototype)
        function = vars(self._kernel).get(name)
        if not isinstance(function, FunctionType) or _llvm_types(self._link(function)[1]) != _llvm_types(
            wanted
        ):
            raise Refused(
                f"this calls back {name}, so the kernel must define it as {prototype.__module__} does"
            )

    def _define(self, function: Function) -> None:
        if isinstance(function, External):
            self._texts.append(self._externals[function.prototype.__name__]())
            return
        source = "".join(linecache.getlines(function.__code__.co_filename, function.__globals__))
        node = _definitions(source).get(function.__code__.co_firstlineno)
        if node is None or node.name != function.__name__:
            raise _fault(function, f"{function.__name__} must be defined at the top of a file or in a struct")
        (symbol, signature), code = self.reached[function], Builder(self._declarations)
        body = Body(function, code, self._link, signature.return_annotation)
        parameters = {
            name: Value(each.annotation, f'%"{name}."') for name, each in signature.parameters.items()
        }
        with body.at(node):
            for name, value in parameters.items():
                body.set(name, value)
            if body.block(node.body):
                if signature.return_annotation is not None:
                    raise Refused(f"{node.name} can reach its end without returning a value")
                body.leave(Known(None))
        header = (
            f"{llvm_type(signature.return_annotation)} {symbol}({', '.join(map(str, parameters.values()))})"
        )
        self._write(f"internal {header}{' alwaysinline' * hasattr(function, 'inlined')}", code)

    def _write(self, header: str, code: Builder) -> None:
        self._texts.append("\n".join([f"define {header} {{", "entry:", *code.allocas, *code.lines, "}"]))
