"""Runs the body of a move on a symbolic state.

Where a move picks its square from the state, as a falling disc does, the body is run once for each
square that it may pick. Each such case then has a constant effect, however the rule was spelt.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import assert_never

from pysolve.language.tree import Assign, Block, Branch, Expr, Let, Loop, Rule

from . import collections, numbers, values
from .dag import Graph, Node, Term, high, low
from .evaluation import DeadEnd, Evaluation
from .layout import Layout, Reader, Slot
from .logic import both, negate, some
from .rewriting import Substitution, implied
from .values import Item, Symbolic

_MOST_CASES = 128


@dataclass(frozen=True)
class Effect:
    """What a move does when `guard` holds: the slots that it may change, and who moves next."""

    guard: Term
    changes: dict[Slot, Term]
    turn: Term


class Execution(Evaluation):
    def __init__(self, graph: Graph, layout: Layout, reader: Reader) -> None:
        super().__init__(graph, layout, reader)
        self._following: Term = 0
        self._assumed: Term = 1
        # The option to take at each split of this run, and the runs still to make.
        self._script: list[int] | None = None
        self._splits = 0
        self._pending: list[list[int]] = []

    def effects(self, rule: Rule, guard: Term, split: bool) -> tuple[list[Effect], Term]:
        """The cases of a move whose arguments are bound, and the condition under which it is an error."""
        self._pending = [[]]
        effects, faults = [], []
        while self._pending:
            script = self._pending.pop()
            self._script, self._splits, self._assumed = script if split else None, 0, guard
            effect, fault = self.attempt(self._run, rule)
            effects += [effect] if effect and effect.guard != 0 else []
            faults.append(both(guard, fault))
            varies = effect and any(self._varies(*change) for change in effect.changes.items())
            if script and (varies or len(faults) > _MOST_CASES):
                return self.effects(rule, guard, False)
        return effects, some(faults)

    def _varies(self, slot: Slot, term: Term) -> bool:
        return isinstance(term, Node) and isinstance(numbers.minus(term, self._reader(slot)), Node)

    def _run(self, rule: Rule) -> Effect:
        mover = self.turn
        self._following = self.next_player(mover)
        try:
            self._block(rule.body)
            if rule.result_test:
                self.turn, self._script = self._following, None
                self._assumed = both(self._assumed, self.value(rule.result_test))
            return self._effect()
        finally:
            self.turn, self.written, self._script = mover, {}, None

    def _effect(self) -> Effect:
        facts = implied(self._assumed)
        given = Substitution(
            {node: fact for node, fact in facts.items() if node.op in ("bit", "field")}, facts
        )
        changes = {}
        for (variable, cell), value in self.written.items():
            storage = self.layout.storages[variable]
            self.graph.spend(len(storage.slots[cell]) // 4)
            for slot, term in zip(storage.slots[cell], storage.write(value), strict=True):
                old = self._reader(slot)
                if term is not old and (new := given.apply(term)) != given.apply(old):
                    changes[slot] = new
        return Effect(self._assumed, changes, given.apply(self._following))

    def fail_if(self, condition: Term) -> None:
        if self.splitting and self._splits and condition != 0:
            self.faults.append(both(self._assumed, condition))
            if condition == 1:
                raise DeadEnd
        else:
            super().fail_if(condition)

    @property
    def splitting(self) -> bool:
        return self._script is not None and not self.depth

    def pinned(self, value: Symbolic) -> Symbolic:
        if not self.splitting or values.is_plain(value):
            return value
        if isinstance(value, tuple):
            return tuple([self.pinned(part) for part in value])
        if not isinstance(value, Node) or value.high - value.low >= _MOST_CASES:
            return value
        return self._split([(numbers.same(value, each), each) for each in range(low(value), high(value) + 1)])

    def least_or_greatest(self, collection: Symbolic, least: bool) -> Symbolic:
        options = collections.firsts(collection, least) if self.splitting else None
        return self._split(options) if options else super().least_or_greatest(collection, least)

    def _split(self, options: Sequence[Item]) -> Symbolic:
        assert self._script is not None
        possible = [(guard, value) for test, value in options if (guard := both(self._assumed, test)) != 0]
        if not possible:
            raise DeadEnd
        if self._splits == len(self._script):
            self._pending += [[*self._script, number] for number in range(len(possible) - 1, 0, -1)]
            self._script.append(0)
        self._assumed, value = possible[self._script[self._splits]]
        self._splits += 1
        return value

    def _block(self, block: Block) -> bool:
        for statement in block:
            match statement:
                case Assign():
                    self._assign(statement)
                case Let(pattern, value):
                    self.bind(pattern, self.value(value))
                case Branch(arms, otherwise):
                    self._branch(arms, otherwise)
                case Loop(binders, body):
                    for condition, names in self.bindings(binders, True, self.locals.copy):
                        self.locals = names
                        self._either(condition, ((), body), ((), ()))
                case _:
                    assert_never(statement)
        return True

    def _branch(self, arms: Sequence[tuple[Expr, Block]], otherwise: Block) -> bool:
        if not arms:
            return self._block(otherwise)
        self._either(self.value(arms[0][0]), ((), arms[0][1]), (arms[1:], otherwise))
        return True

    def _either(self, condition: Term, *sides: tuple[Sequence[tuple[Expr, Block]], Block]) -> None:
        """Run both sides from the same state, and merge what they leave."""
        if isinstance(condition, int):
            self._branch(*sides[1 - condition])
            return
        before, results = (self.written, self.turn, self._following), []
        for test, side in zip((condition, negate(condition)), sides, strict=True):
            self.written, self.turn, self._following = dict(before[0]), before[1], before[2]
            self.under(test, self._branch, *side)
            results.append((self.written, (self.turn, self._following)))
        (one, turns), (other, other_turns) = results
        self.turn, self._following = values.select(condition, turns, other_turns)
        self.written = before[0]
        self.written = {
            cell: values.select(condition, one.get(cell, self.cell(cell)), other.get(cell, self.cell(cell)))
            for cell in one | other
        }

    def _assign(self, assign: Assign) -> None:
        value = self.value(assign.value)
        storage = self.layout.storages.get(assign.variable)
        if storage is None:
            self.turn = self._following = value
            return
        self.fail_if(negate(storage.admits(value)))
        value = storage.tidy(value)
        for condition, cell in self.cells(assign.variable, assign.indices):
            self.written[cell] = values.select(condition, value, self.cell(cell))
