"""From the typed tree to the integer form."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from typing import Any

from pysolve.language.tree import Game

from . import numbers, ordering, words
from .families import Change, Family
from .graph import Graph, Node, Term, Unsupported, high, low
from .grounding import Looped
from .layout import Layout
from .logic import both, negate
from .lowering import nonzero
from .program import Block, EachBit, EachNumber, Fail, Offer, Only, Program, Settle, Step, Trouble, Win
from .rewriting import Substitution
from .symmetry import images
from .turns import Registers, Turn

MAX_STEPS = 3_000_000
# Sorting the moves of a longer loop would cost more than it could save.
_LONGEST_SORTED = 1000
_HIGHEST_VALUE = 2**61


def compile_game(game: Game, *, steps: int = MAX_STEPS, trust_symmetry: bool = True) -> Program:
    """Raises Unsupported for a game that has no integer form, or takes more `steps` to compile."""
    if len(game.players.members) != 2:
        count = len(game.players.members)
        raise Unsupported(f"it has {count} player{'s' * (count != 1)}, not two")
    if game.chances:
        raise Unsupported("it has chance moves")
    if game.view:
        raise Unsupported("it has hidden information")
    try:
        return _Compiler(game, Graph(steps)).program(trust_symmetry)
    except RecursionError:
        raise Unsupported("its rules unroll into formulas that are nested too deeply") from None


class _Compiler:
    def __init__(self, game: Game, graph: Graph) -> None:
        self._game = game
        self._layout = Layout(game)
        self._registers = Registers(graph, self._layout)
        self._lower = self._registers.lower
        self._key = tuple(graph.variable(0, words.ones(width)) for width in self._layout.word_widths)
        unpacked = self._layout.unpack(self._key)
        self._from_key = Substitution(dict(zip(self._registers.nodes, unpacked, strict=True))).apply
        self._turns = [Turn(game, player, self._registers) for player in (0, 1)]
        self._top = max(turn.endings.top for turn in self._turns)
        if self._top > _HIGHEST_VALUE:
            raise Unsupported("its payoffs may need more than 62 bits")
        if self._top == 1:
            for turn in self._turns:
                turn.find_threats([each.endings for each in self._turns])

    def program(self, trust_symmetry: bool) -> Program:
        first, second = ([self._tidy(block) for block in self._blocks(turn)] for turn in self._turns)
        mirrored, assumed = images(self._game, self._turns, self._registers, self._key, trust_symmetry)
        stuck = {"wins": 1, "loses": -1, "draws": 0, None: None}[self._game.stuck]
        turns = ([block for block in first if block], [block for block in second if block])
        return Program(self._layout, self._key, turns, stuck, self._top, mirrored, assumed)

    def _blocks(self, turn: Turn) -> Iterator[Block]:
        yield Fail(self._lower(turn.fault), Trouble.FAULT), Win(turn.can_win)
        ranks = ordering.static_ranks(turn, self._registers)
        merit = numbers.times(
            ordering.merit(self._game, self._turns, turn.player, self._registers), len(ranks) + 1
        )
        for family, legal in turn.legal.items():
            rank = family.by_lane(lambda change: ranks[id(change)])
            loop = EachBit(family.lane, legal) if isinstance(family.lane, Node) else Only(nonzero(legal))
            yield loop, *self._made(turn, family, merit, rank)
        for looped in turn.moves.looped:
            yield self._looped(turn, looped, merit)

    def _looped(self, turn: Turn, looped: Looped, merit: Term) -> Block:
        steps: list[Step] = []
        length = 1
        for loop in looped.loops:
            assert isinstance(loop, EachNumber)
            steps.append(EachNumber(loop.variable, self._lower(loop.first), self._lower(loop.last)))
            length *= high(loop.last) - low(loop.first) + 1
        steps.append(Fail(self._lower(looped.fault), Trouble.FAULT))
        if looped.effect is None:
            return tuple(steps)
        family = Family({0: Change.of(looped.effect, self._registers.read)}, self._registers.graph)
        made = self._made(turn, family, merit if length <= _LONGEST_SORTED else 0, 0)
        return *steps, Only(self._lower(looped.effect.guard)), *made

    def _made(self, turn: Turn, family: Family, merit: Term, rank: Term) -> Iterator[Step]:
        """The steps for a legal move."""
        result = [self._lower(register) for register in family.result(self._registers.nodes)]
        changed = {old: new for old, new in zip(self._registers.nodes, result, strict=True) if old is not new}
        after, following = Substitution(changed, turn.facts).apply, self._lower(family.turn)

        def next_turn(terms: Sequence[Term]) -> Term:
            one, other = (
                after(self._lower(term)) if following != 1 - player else 0
                for player, term in enumerate(terms)
            )
            return numbers.select(following, other, one)

        if family not in turn.quiet:
            endings = [each.endings for each in self._turns]
            yield Fail(next_turn([each.fault for each in endings]), Trouble.FAULT)
            yield Fail(next_turn([each.not_zero_sum for each in endings]), Trouble.NOT_ZERO_SUM)
            for player, each in enumerate(endings):
                if player and endings[0].clauses == each.clauses:
                    break
                applies = 1 if endings[0].clauses == endings[1].clauses else numbers.same(following, player)
                for condition, payoff in each.clauses if applies != 0 else ():
                    if (holds := both(applies, after(self._lower(condition)))) != 0:
                        yield Settle(
                            holds, numbers.times(after(self._lower(payoff)), -1 if turn.player else 1)
                        )
        again = numbers.same(following, turn.player)
        if again != 1:
            yield Settle(both(negate(again), after(self._turns[1 - turn.player].can_win)), -self._top - 1)
        bonus = 0 if isinstance(again, int) and len(turn.families) == 1 else high(merit) - low(merit) + 1
        score = numbers.total(((after(merit), 1), (rank, 1), (again, bonus)))
        yield Offer(self._layout.pack(following, result), score)

    def _tidy(self, block: Block) -> Block:
        """The block in terms of the key, without the steps that can do nothing."""
        kept: list[Step] = []
        for step in block:
            terms = {field.name: self._in_key(getattr(step, field.name)) for field in fields(step)}
            step = replace(step, **terms)
            condition = terms.get("condition")
            if condition == 0 and isinstance(step, Only):
                break
            if condition != (1 if isinstance(step, Only) else 0):
                kept.append(step)
        while kept and isinstance(kept[-1], EachBit | EachNumber | Only):
            kept.pop()
        return tuple(kept)

    def _in_key(self, part: Any) -> Any:
        return tuple(map(self._from_key, part)) if isinstance(part, tuple) else self._from_key(part)
