"""Moves and endings as Python functions of a state."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, assert_never

from pysolve.model.moves import Move

from ..inspection import assigned, bound, schedule
from ..tree import Assign, Binder, Block, Branch, Ending, Formula, Game, Let, Loop, Rule
from ..types import BagType, Value
from ..values import move_name, spelt, written_move
from .expressions import Coder

State = tuple[Value, ...]
# Adds each enabled binding of a rule, with its result, to a list. Entries may repeat.
RuleCode = Callable[[State, list[Any]], None]
_REMEMBERED_NAMES = 2**16


@dataclass(frozen=True)
class Program:
    # Each gives the payoffs, if its ending holds.
    endings: Sequence[Callable[[State], tuple[int, ...] | None]]
    chances: Sequence[RuleCode]
    moves: Sequence[RuleCode]
    estimate: Callable[[State, int], int] | None
    view: Callable[[State, int], Value] | None


def _namer(rule: Rule) -> Callable[..., Move]:
    def name(*values: Value) -> Move:
        if not rule.notation:
            return move_name(rule, values)
        return written_move("".join(map(spelt, values, (part.type for part in rule.notation))))

    return lru_cache(maxsize=_REMEMBERED_NAMES)(name)


def compile_game(game: Game, with_bindings: bool = False) -> Program:
    """`with_bindings` adds the rule and its arguments to each entry that a `RuleCode` makes."""
    writer = _Writer(game, with_bindings)
    endings = [writer.ending(ending) for ending in game.endings]
    chances = [writer.rule(rule, by_chance=True) for rule in game.chances]
    moves = [writer.rule(rule, by_chance=False) for rule in game.moves]
    estimate, view = writer.formula(game.estimate), writer.formula(game.view)
    functions = writer.coder.run(game.at)
    return Program(
        [functions[name] for name in endings],
        [functions[name] for name in chances],
        [functions[name] for name in moves],
        functions.get(estimate),
        functions.get(view),
    )


def _indented(lines: Iterable[str], levels: int = 1) -> Iterator[str]:
    return ("    " * levels + line for line in lines)


class _Writer:
    def __init__(self, game: Game, with_bindings: bool) -> None:
        self.game, self._with_bindings = game, with_bindings
        self.coder = Coder()
        self._variables = [self.coder.name(variable) for variable in game.variables]
        self._unpack = f"{', '.join(self._variables)}, = state"
        self._players = len(game.players.members)

    def formula(self, formula: Formula | None) -> str:
        if formula is None:
            return ""
        body = [self._unpack, f"return {self.coder.code(formula.value)}"]
        return self.coder.define(["state", self.coder.name(formula.player)], body)

    def ending(self, ending: Ending) -> str:
        coder = self.coder
        guard = coder.code(ending.guard)
        if ending.player is None:
            return coder.define(["state"], [self._unpack, f"if {guard}: return {(0,) * self._players}"])
        player = coder.name(ending.player)
        everyone = f"for {player} in {tuple(range(self._players))}"
        if ending.payoff:
            lines = [f"if {guard}: return tuple([{coder.code(ending.payoff)} {everyone}])"]
        else:
            payoffs = f"decided(chosen, {coder.constant(self.game.players)}, {coder.constant(ending)})"
            lines = [f"chosen = [{player} {everyone} if {guard}]", f"if chosen: return {payoffs}"]
        return coder.define(["state"], [self._unpack, *lines])

    def rule(self, rule: Rule, by_chance: bool) -> str:
        coder, turn = self.coder, self._variables[0]
        me, you = coder.name(rule.me), coder.name(rule.you)
        lines = [self._unpack, f"{me} = {turn}", f"{you} = ({turn} + 1) % {self._players}"]
        arguments: list[str] = []
        for step in schedule(rule.binders, rule.guard):
            depth = len(arguments)
            if isinstance(step, Binder):
                items = coder.elements(step.source, ordered=True)
                if isinstance(step.source.type, BagType) and not by_chance:
                    items = f"dict.fromkeys({items})"
                arguments.append(f"a{depth}")
                written = [f"for a{depth} in {items}:", f"    {coder.pattern(step.pattern)} = a{depth}"]
            else:
                written = [f"if not {coder.code(step)}: {'continue' if depth else 'return'}"]
            lines += _indented(written, depth)
        given = [*self._variables, me, you, *self._locals(rule.binders)]
        body = coder.define(given, self._body(rule.body, me if by_chance else you))
        naming = map(coder.code, rule.notation) if rule.notation else arguments
        binding = f", {coder.constant(rule)}, [{', '.join(arguments)}]" * self._with_bindings
        made = [
            f"name = {coder.constant(_namer(rule))}({', '.join(naming)})",
            f"result = {body}({', '.join(given)})",
        ]
        test = "True"
        if rule.result_test:
            test = (
                coder.define(["state"], [self._unpack, f"return {coder.code(rule.result_test)}"]) + "(result)"
            )
        lines += _indented([*made, f"if {test}: found.append((name, result{binding}))"], len(arguments))
        return coder.define(["state", "found"], lines)

    def _locals(self, binders: Sequence[Binder]) -> list[str]:
        return [self.coder.name(local) for binder in binders for local in bound(binder.pattern)]

    def _body(self, body: Block, following: str) -> Iterator[str]:
        tables = [self.coder.name(variable) for variable in assigned(body) if variable.axes]
        yield f"following = {following}"
        yield from (f"{table} = list({table})" for table in tables)
        yield from self._block(body)
        entries = (f"tuple({name})" if name in tables else name for name in self._variables[1:])
        yield f"return (following, {', '.join(entries)})"

    def _block(self, block: Block) -> Iterator[str]:
        coder = self.coder
        if not block:
            yield "pass"
        for statement in block:
            match statement:
                case Assign():
                    yield from self._assign(statement)
                case Let(pattern, value):
                    yield f"{coder.pattern(pattern)} = {coder.code(value)}"
                case Branch(arms, otherwise):
                    for number, (condition, body) in enumerate(arms):
                        yield f"{'elif' if number else 'if'} {coder.code(condition)}:"
                        yield from _indented(self._block(body))
                    yield "else:"
                    yield from _indented(self._block(otherwise))
                case Loop((binder,), body):
                    yield f"for {coder.pattern(binder.pattern)} in {coder.elements(binder.source, True)}:"
                    yield from _indented(self._block(body))
                case Loop(binders, body):
                    names = ", ".join(self._locals(binders))
                    yield f"for {names} in [({names}) {coder.clauses(binders, None, True)}]:"
                    yield from _indented(self._block(body))
                case _:
                    assert_never(statement)

    def _assign(self, assign: Assign) -> Iterator[str]:
        coder, variable = self.coder, assign.variable
        yield f"value = {coder.code(assign.value)}"
        check = f"check({coder.constant(variable)}, value, {coder.constant(assign.at)})"
        if variable.holds in ("bag", "list"):
            yield check
        elif variable.domain.is_whole_type:
            pass
        elif variable.holds == "set":
            yield f"if not value <= {coder.constant(variable.domain.as_set)}: {check}"
        else:
            yield f"if value not in {coder.constant(variable.domain.members)}: {check}"
        also = "following = " if variable is self.game.turn else ""
        yield f"{also}{coder.cell(variable, assign.indices, assign.at)} = value"
