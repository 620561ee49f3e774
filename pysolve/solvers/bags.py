"""Recognising a .game file as a sum: its state is one bag, and each move replaces one element.

The analysis may miss a sum, but what it accepts is one. Cycles, range errors and the bag's capacity
depend on the numbers in play, so the solver watches for those.
"""

from collections import Counter
from collections.abc import Iterable

from pysolve.language.tree import (
    Assign,
    Block,
    Branch,
    Call,
    Const,
    Each,
    Expr,
    Function,
    Game,
    Let,
    Local,
    Loop,
    Op,
    Pattern,
    Read,
    Rule,
    Statement,
    Variable,
)


def bag_of_parts(game: Game) -> Variable | None:
    """The bag whose elements are independent impartial games, if the rules show that."""
    if len(game.players.members) != 2 or game.stuck != "loses" or len(game.variables) != 2:
        return None
    bag = game.variables[1]
    if game.endings or game.chances or game.view or bag.holds != "bag" or bag.axes:
        return None
    # A name from a `show` line may differ between a part and the whole.
    if any(rule.notation for rule in game.moves):
        return None
    names = Counter(rule.name for rule in game.moves)
    try:
        for rule in game.moves:
            _Replacement(rule, bag).check(shares_name=names[rule.name] > 1)
    except _NotShown:
        return None
    return bag


class _NotShown(Exception):
    pass


def _require(condition: object) -> None:
    if not condition:
        raise _NotShown


class _Replacement:
    """One move rule, whose first assignment must take out the element that it binds. Later ones only add."""

    def __init__(self, rule: Rule, bag: Variable) -> None:
        self._rule, self._bag = rule, bag
        self._blind_functions: dict[Function, bool] = {}
        taking = [binder for binder in rule.binders if self._is_bag(binder.source)]
        _require(len(taking) == 1)
        self._taken = taking[0]

    def check(self, shares_name: bool) -> None:
        rule = self._rule
        # Otherwise moves in two parts could have one name, and be renamed in the whole game.
        _require(not shares_name or rule.binders[0] is self._taken)
        others = [binder.source for binder in rule.binders if binder is not self._taken]
        _require(self._blind([*others, rule.guard]))
        self._after_block(rule.body, {False})

    def _after_block(self, block: Block, removed: set[bool]) -> set[bool]:
        """`removed` says whether the element has been taken out, for each path that leads here."""
        for statement in block:
            removed = self._after(statement, removed)
        return removed

    def _after(self, statement: Statement, removed: set[bool]) -> set[bool]:
        match statement:
            case Assign(variable, _, value) if variable is self._bag:
                _require((removed, self._removals(value)) in (({False}, 1), ({True}, 0)))
                return {True}
            case Let(_, value):
                _require(self._blind([value]))
                return removed
            case Branch(arms, otherwise):
                _require(self._blind(condition for condition, _ in arms))
                blocks = [*(block for _, block in arms), otherwise]
                return {flag for block in blocks for flag in self._after_block(block, removed)}
            case Loop(binders, body):
                _require(self._blind(binder.source for binder in binders))
                _require(self._after_block(body, removed) == removed)
                return removed
        raise _NotShown

    def _removals(self, value: Expr) -> int:
        """How often `bag - [element] + more` and its like take the element out."""
        match value:
            case Op(op="-", operands=(rest, Op(op="bag", operands=(element,)))) if _spells(
                element, self._taken.pattern
            ):
                return self._removals(rest) + 1
            case Op(op="+", operands=(rest, added)) if self._blind([added]):
                return self._removals(rest)
            case Op(op="+", operands=(added, rest)) if self._blind([added]):
                return self._removals(rest)
        _require(self._is_bag(value))
        return 0

    def _is_bag(self, expression: Expr) -> bool:
        return isinstance(expression, Read) and expression.variable is self._bag

    def _blind(self, expressions: Iterable[Expr | None]) -> bool:
        """Whether they look neither at the state nor at who is to move."""
        return all(expression is None or self._is_blind(expression) for expression in expressions)

    def _is_blind(self, expression: Expr) -> bool:
        match expression:
            case Const():
                return True
            case Local():
                return expression not in (self._rule.me, self._rule.you)
            case Op(operands=operands):
                return self._blind(operands)
            case Each(element=element, binders=binders, guard=guard):
                return self._blind([element, guard, *(binder.source for binder in binders)])
            case Call(function=function, arguments=arguments):
                if function not in self._blind_functions:
                    self._blind_functions[function] = self._is_blind(function.body)
                return self._blind_functions[function] and self._blind(arguments)
        return False


def _spells(expression: Expr, pattern: Pattern) -> bool:
    if isinstance(pattern, Local):
        return expression is pattern
    match expression:
        case Op(op="tuple", operands=operands) if len(operands) == len(pattern):
            return all(map(_spells, operands, pattern))
    return False
