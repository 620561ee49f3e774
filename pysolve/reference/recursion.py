"""Recursion as deep as memory allows.

A recursive function is written as a generator: `result = yield f(x)` stands for `result = f(x)`.
"""

from collections.abc import Generator
from typing import Any, TypeVar

T = TypeVar("T")
Recursive = Generator[Any, Any, T]


def run(call: Recursive[T]) -> T:
    """The result of a call, with the waiting callers kept on a list. An exception ends them all."""
    callers: list[Recursive[Any]] = []
    result: Any = None
    while True:
        try:
            callee = call.send(result)
        except StopIteration as returned:
            if not callers:
                final: T = returned.value
                return final
            call, result = callers.pop(), returned.value
        else:
            callers.append(call)
            call, result = callee, None
