"""What a kernel says about its functions, and how it asks for a constant."""

import functools
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any, TypeVar, cast

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
# Set while a kernel's modules are run to specialise them.
CONSTANTS: ContextVar[Mapping[str, Any]] = ContextVar("constants")


def constant(name: str, default: T) -> T:
    """The value that the kernel is compiled with. A plain import of its module gets the default."""
    value: T = CONSTANTS.get({}).get(name, default)
    return value


def export(function: F) -> F:
    """Python may call this function's machine code."""
    vars(function)["exported"] = True
    return function


def inline(function: F) -> F:
    vars(function)["inlined"] = True
    return function


class External:
    """A function that is given as LLVM text. Under CPython, too, it runs as machine code."""

    def __init__(self, prototype: Callable[..., Any], callbacks: tuple[Callable[..., Any], ...]) -> None:
        self.prototype, self.callbacks = prototype, callbacks
        self.linked: Callable[..., Any] | None = None
        functools.update_wrapper(self, prototype)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        if self.linked is None:
            raise RuntimeError(f"{self.prototype.__name__} can be called only by a kernel")
        return self.linked(*args, **keywords)


def external(*callbacks: Callable[..., Any]) -> Callable[[F], F]:
    """Declare an `External`. It calls the kernel's functions that have these names and signatures."""

    def declare(prototype: F) -> F:
        return cast(F, External(prototype, callbacks))

    return declare
