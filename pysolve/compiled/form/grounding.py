"""The moves and endings of one player's turn, as formulas over the bits and fields of the state."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import prod

from pysolve.language.inspection import bound, facts, schedule
from pysolve.language.limits import MAX_ELEMENTS
from pysolve.language.tree import Binder, Ending, Expr, Game, Rule
from pysolve.language.types import SetType

from . import bitboards, collections, numbers, values
from .blame import blaming
from .dag import WORD, Term, Unsupported, high, low
from .execution import Effect, Execution
from .logic import both, either, negate, some
from .program import EachBit, EachNumber, Step
from .values import Bag, Item, Set, Span, Symbolic

# Past these sizes, an argument becomes the variable of a loop.
_MOST_CASES = 3000
_LONGEST_CONSTANT_RANGE = 256
_FEW = 4
# Machine code cannot be interrupted while it lists the moves of one position.
_MOST_PASSES = 10**9
Loops = tuple[EachNumber | EachBit, ...]


@dataclass
class Endings:
    """`clauses` has each way to end, in order: its condition and the payoff to the first player."""

    clauses: list[tuple[Term, Term]] = field(default_factory=list)
    fault: Term = 0
    not_zero_sum: Term = 0
    top: int = 1
    # Each payoff formula, whether or not its ending holds.
    scores: list[Term] = field(default_factory=list)
    # The ending that each clause comes from. It is a fault if two clauses of one ending hold.
    origins: list[Ending] = field(default_factory=list)

    @property
    def over(self) -> Term:
        return some(condition for condition, _ in self.clauses)


def endings_of(game: Game, run: Execution) -> Endings:
    found = Endings()
    for ending in game.endings:
        unreached = found.over
        with blaming(f"the `{ending.word}`", ending.at, run.graph):
            clauses, fault = run.attempt(_clauses, ending, run, found)
        found.fault = either(found.fault, both(negate(unreached), fault))
        found.clauses += [clause for clause in clauses or () if clause[0] != 0]
        found.origins += [ending] * (len(found.clauses) - len(found.origins))
    return found


def _clauses(ending: Ending, run: Execution, found: Endings) -> list[tuple[Term, Term]]:
    def for_each_player(expr: Expr) -> list[Term]:
        results = []
        for player in range(run.seats):
            assert ending.player
            run.bind(ending.player, player)
            results.append(run.value(expr))
        return results

    if ending.kind == "draw":
        return [(run.value(ending.guard), 0)]
    if ending.payoff is None:
        first, second = (*for_each_player(ending.guard), 0)[:2]
        run.fail_if(both(first, second))
        sign = 1 if ending.kind == "win" else -1
        return [(first, sign), (second, -sign)]
    holds = run.value(ending.guard)
    mine, *others = run.under(holds, for_each_player, ending.payoff) or (0, 0)
    theirs = others[0] if others else numbers.times(mine, -1)
    unequal = negate(numbers.same(numbers.plus(mine, theirs), 0))
    found.not_zero_sum = either(found.not_zero_sum, both(both(holds, negate(found.over)), unequal))
    found.top = max(found.top, -low(mine), high(mine), -low(theirs), high(theirs))
    found.scores.append(mine)
    return [(holds, mine)]


@dataclass(frozen=True)
class Looped:
    """Moves whose arguments are the variables of loops."""

    loops: Loops
    fault: Term
    effect: Effect | None

    def steps(self, lower: Callable[[Term], Term]) -> list[Step]:
        return [
            EachBit(loop.variable, lower(loop.mask))
            if isinstance(loop, EachBit)
            else EachNumber(loop.variable, lower(loop.first), lower(loop.last))
            for loop in self.loops
        ]


def passes(loops: Loops) -> int:
    """The most times that the innermost of these loops can run."""
    return prod(min(loop.variable.high - loop.variable.low + 1, MAX_ELEMENTS) for loop in loops)


@dataclass
class Moves:
    ground: list[Effect] = field(default_factory=list)
    looped: list[Looped] = field(default_factory=list)
    # The conditions under which something outside every loop is an error.
    faults: list[Term] = field(default_factory=list)


class _TooMany(Exception):
    pass


def moves_of(game: Game, run: Execution) -> Moves:
    found = Moves()
    for rule in game.moves:
        run.bind((rule.me, rule.you), (run.turn, run.next_player(run.turn)))
        with blaming(f"the move {rule.name}", rule.at, run.graph):
            try:
                own = _Grounding(rule, run, rolled=False).moves
            except _TooMany:
                own = _Grounding(rule, run, rolled=True).moves
        found = Moves(found.ground + own.ground, found.looped + own.looped, found.faults + own.faults)
    return found


class _Grounding:
    def __init__(self, rule: Rule, run: Execution, rolled: bool) -> None:
        self.moves = Moves()
        self._rule, self._run, self._rolled = rule, run, rolled
        # The binders that are now loops over constants, with those constants.
        self._open: list[tuple[Binder, list[Item]]] = []
        self._walk(schedule(rule.binders, rule.guard), (), 1, 1)

    def _walk(self, steps: Sequence[Binder | Expr], loops: Loops, guard: Term, siblings: int) -> None:
        if guard == 0:
            return
        if not steps:
            self._body(loops, guard)
            return
        step = steps[0]
        value, fault = (
            self._source(step) if isinstance(step, Binder) else self._run.attempt(self._run.value, step)
        )
        self._add_fault(loops, both(guard, fault))
        if value is None:
            return
        if not isinstance(step, Binder):
            self._walk(steps[1:], loops, both(guard, value), siblings)
            return
        if self._rolled and isinstance(value, Set) and not value.loose and len(value.known) > _FEW:
            self._each_bit(step, values.distinct(value), steps[1:], loops, guard)
            return
        loop, options = self._options(value, bool(loops))
        if not self._rolled and siblings * len(options) > _MOST_CASES:
            raise _TooMany
        for condition, element in options:
            self._run.bind(step.pattern, element)
            self._walk(steps[1:], (*loops, *loop), both(guard, condition), siblings * len(options))

    def _source(self, binder: Binder) -> tuple[Symbolic, Term]:
        """A set that depends on a loop's square, as a slider's targets do, is worked out square by square.

        The cases are translates of each other, so lowering makes a few shifts of them all.
        """
        run, used = self._run, facts(binder.source).free
        latest = [each for each in self._open if not used.isdisjoint(bound(each[0].pattern))][-1:]
        for outer, options in latest if isinstance(binder.source.type, SetType) else ():
            names, cases, faults = dict(run.locals), [], []
            for test, element in options:
                run.bind(outer.pattern, element)
                value, fault = run.attempt(run.value, binder.source)
                cases += [] if value is None else [(test, value)]
                faults.append(both(test, fault))
            run.locals = names
            if not any(isinstance(value, Span) for _, value in cases) and (whole := values.merged(cases)):
                return whole, some(faults)
        return run.attempt(run.value, binder.source)

    def _each_bit(
        self,
        binder: Binder,
        elements: Sequence[Item],
        rest: Sequence[Binder | Expr],
        loops: Loops,
        guard: Term,
    ) -> None:
        """Loop over the mask of the elements that are there, a word at a time."""
        for start in range(0, len(elements), WORD):
            lanes = dict(enumerate(elements[start : start + WORD]))
            lane = self._run.graph.variable(0, max(1, len(lanes) - 1))
            options: list[Item] = [(numbers.same(lane, n), element) for n, (_, element) in lanes.items()]
            self._run.bind(binder.pattern, values.one_of(options))
            self._open.append((binder, options))
            mask = bitboards.pack({n: there for n, (there, _) in lanes.items()})
            self._walk(rest, (*loops, EachBit(lane, mask)), guard, 1)
            self._open.pop()

    def _options(self, source: Symbolic, in_loop: bool) -> tuple[Loops, Sequence[Item]]:
        """The arguments that a binder may take, each once, and the loop that they need if any."""
        if isinstance(source, Span):
            length = high(source.last) - low(source.first) + 1
            fixed = isinstance(source.first, int) and isinstance(source.last, int)
            if length > (_LONGEST_CONSTANT_RANGE if fixed and not (in_loop or self._rolled) else _FEW):
                number = self._run.graph.variable(low(source.first), high(source.last))
                return (EachNumber(number, source.first, source.last),), [(1, number)]
        options = values.ascending(source) if isinstance(source, Bag) else values.distinct(source)
        last: Term = len(options) - 1
        varies = isinstance(source, Bag) and not all(values.is_plain(each) for _, each in options)
        if varies:
            last = numbers.minus(collections.size(source), 1)
            repeats = [
                0,
                *map(values.equal, (each for _, each in options[1:]), (each for _, each in options)),
            ]
            options = [
                (both(test, negate(again)), each)
                for (test, each), again in zip(options, repeats, strict=True)
            ]
        elif isinstance(source, Bag):
            options = values.distinct(values.set_of(options))
            last = len(options) - 1
        if len(options) <= _FEW or not (varies or self._rolled):
            return (), options
        rank = self._run.graph.variable(0, len(options) - 1)
        picked = values.choose([(numbers.same(rank, n), option) for n, option in enumerate(options)])
        return (EachNumber(rank, 0, last),), [picked]

    def _body(self, loops: Loops, guard: Term) -> None:
        if passes(loops) > _MOST_PASSES:
            raise Unsupported(f"a move may have over {_MOST_PASSES:,} choices of arguments")
        effects, fault = self._run.effects(self._rule, guard, split=not loops)
        if loops:
            self.moves.looped.append(Looped(loops, fault, effects[0] if effects else None))
        else:
            self.moves.ground += effects
            self._add_fault(loops, fault)

    def _add_fault(self, loops: Loops, fault: Term) -> None:
        if fault != 0 and loops:
            self.moves.looped.append(Looped(loops, fault, None))
        elif fault != 0:
            self.moves.faults.append(fault)
