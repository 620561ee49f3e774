"""Working out constants while checking, within a budget for the whole file."""

from collections.abc import Callable, Collection, Sequence

from pysolve.model.errors import InputError, RuleError

from ..inspection import facts, in_order
from ..limits import MAX_CONSTANT_STEPS, MAX_ELEMENTS
from ..python.evaluation import evaluator
from ..python.runtime import TooLarge, bounded, too_many
from ..tree import At, Const, Expr, Local
from ..types import (
    BagType,
    BoolType,
    EnumType,
    IntType,
    ListType,
    NoType,
    SetType,
    TupleType,
    Type,
    Value,
    within,
)

# Compiling an expression takes about as long as this many steps.
_COMPILING = 200


class Constants:
    def __init__(self) -> None:
        self.renew()

    def renew(self) -> None:
        self._steps_left = MAX_CONSTANT_STEPS

    def folded(self, expr: Expr) -> Expr:
        """The expression as a constant, if it is one and does not fail."""
        known = facts(expr)
        if isinstance(expr, Const) or known.free or known.reads:
            return expr
        try:
            return Const(expr.type, expr.at, self._evaluator(expr, ())())
        except TooLarge as error:
            raise _refusal(error) from None
        except RuleError:
            return expr

    def value(self, expr: Expr, what: str) -> Value:
        return expr.value if isinstance(expr, Const) else self.function(expr, (), what)()

    def function(self, expr: Expr, given: Sequence[Local], what: str) -> Callable[..., Value]:
        """Evaluates an expression that must not depend on the state. `what` names it for messages."""
        if reads := in_order(facts(expr).reads):
            hint = "use parameters and `let` constants here; a `def` names something that changes in play"
            raise InputError(
                f"{what} must be constant, but it uses {reads[0].name}", expr.at.location(), hint
            )
        run = self._evaluator(expr, given)

        def refusing(*arguments: Value) -> Value:
            try:
                return run(*arguments)
            except RuleError as error:
                raise _refusal(error) from None

        return refusing

    def spend(self, steps: int, at: At) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            message = f"working out the constants is past the limit of {MAX_CONSTANT_STEPS:,} steps"
            raise InputError(message, at.location(), "use smaller sets, or fewer of them inside one another")

    def _evaluator(self, expr: Expr, given: Sequence[Local]) -> Callable[..., Value]:
        def meter(elements: Collection[Value], weight: int) -> Collection[Value]:
            self.spend(len(elements) * weight, expr.at)
            return elements

        steps = facts(expr).steps
        self.spend(steps if steps > self._steps_left else _COMPILING, expr.at)
        run = evaluator(expr, given, meter)

        def measured(*arguments: Value) -> Value:
            self.spend(steps if given else 0, expr.at)
            value = run(*arguments)
            self._measure(value, expr.type, expr.at)
            return value

        return measured

    def _measure(self, value: Value, of: Type, at: At) -> None:
        """Charge for a value as it would be written out, which sharing can make far larger than its cost."""
        match of:
            case IntType():
                bounded(value, at)
            case TupleType(parts):
                for item, part in zip(value, parts, strict=True):
                    self._measure(item, part, at)
            case SetType(element) | BagType(element) | ListType(element):
                if len(value) > MAX_ELEMENTS:
                    raise too_many(len(value), at)
                self.spend(len(value) * len(within(element)), at)
                if element == IntType() and value:
                    bounded((min(value), max(value)), at)
                elif isinstance(element, TupleType | SetType | BagType | ListType):
                    for item in value:
                        self._measure(item, element, at)
            case BoolType() | NoType() | EnumType():
                pass


def _refusal(error: RuleError) -> InputError:
    return InputError(error.message, error.location, error.hint)
