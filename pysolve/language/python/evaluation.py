"""Evaluating single expressions, for the checker and for compilers."""

from collections.abc import Callable, Sequence

from ..tree import Expr, Local, Variable
from ..types import Value
from .expressions import Coder, Meter


def evaluator(
    expr: Expr, given: Sequence[Local | Variable] = (), meter: Meter | None = None
) -> Callable[..., Value]:
    """A function from the values of `given` to the value of the expression.

    `given` must cover `facts(expr).free` and `facts(expr).reads`; a variable takes its entry of a
    state. The function raises RuleError as play would. Making it costs far more than calling it.
    """
    coder = Coder(meter)
    name = coder.define(map(coder.name, given), [f"return {coder.code(expr)}"])
    function: Callable[..., Value] = coder.run(expr.at)[name]
    return function
