"""Whether a player can still win, in a game whose slots move only one way.

Once the other player's marks have spoilt every line, the rest of the game need not be searched.
"""

from collections.abc import Callable, Sequence

from pysolve.language.tree import Game

from . import bitboards, numbers
from .dag import LARGEST, SMALLEST, Node, Term, high, low
from .execution import Effect
from .layout import Slot
from .logic import conjuncts, disjuncts, either, every, negate, some
from .rewriting import implied
from .turns import Registers, Turn, cost

_DEAREST = 400


def may_win(game: Game, turns: Sequence[Turn], registers: Registers) -> tuple[Term, Term]:
    """For each player, a condition without which no play from here on pays them more than 0."""
    plain = all(
        (turn.endings.top, turn.endings.not_zero_sum, turn.fault) == (1, 0, 0) and not turn.moves.looped
        for turn in turns
    )
    if not plain or game.stuck in ("wins", "loses"):
        return 1, 1
    future = _Future([move for turn in turns for move in turn.moves.ground], registers)
    # A line of best play has to reach an end, though the search will no longer have gone there.
    if not future.is_finite:
        return 1, 1
    clauses = [clause for turn in turns for clause in turn.endings.clauses]
    first, second = (
        registers.lower(some(future.may_hold(holds) for holds, payoff in clauses if gains(payoff) > 0))
        for gains in (high, lambda payoff: -low(payoff))
    )
    return (first, second) if max(cost(first), cost(second)) <= _DEAREST else (1, 1)


class _Future:
    def __init__(self, moves: Sequence[Effect], registers: Registers) -> None:
        self._registers = registers
        self._rises: set[Term] = set()
        self._falls: set[Term] = set()
        setters: dict[Slot, list[Term]] = {}
        strict: list[list[Term]] = []
        for move in moves:
            known = implied(move.guard)
            strict.append([])
            for slot, new in move.changes.items():
                part = registers.read(slot)
                step = numbers.minus(new, known.get(part, part) if isinstance(part, Node) else part)
                self._rises.update([part] if high(step) > 0 else [])
                self._falls.update([part] if low(step) < 0 else [])
                strict[-1] += [part] if low(step) > 0 or high(step) < 0 else []
                if slot.most == 1 and new != 0:
                    setters.setdefault(slot, []).append(move.guard)
        one_way = self._rises ^ self._falls
        self.is_finite = all(not one_way.isdisjoint(parts) for parts in strict)
        self._setters = setters
        self._possible: dict[Term, Term] = {}

    def may_hold(self, condition: Term) -> Term:
        """Holds if the condition does now, or will after any moves."""
        return self._hoped(condition, self._may_be_set)

    def _may_be_set(self, bit: Node) -> Term:
        """A bit may come to be set only by a move whose guard may come to hold."""
        (register,) = bit.inputs
        if register not in self._possible:
            number = self._registers.nodes.index(register)
            lanes = {}
            for offset in range(register.high.bit_length()):
                guards = self._setters.get(Slot(number, offset, 1), ())
                later = some(self._hoped(guard, lambda _: 1) for guard in guards)
                lanes[offset] = either(bitboards.bit(register, offset), later)
            # As bits of one word again, the lines of an ending keep their shapes.
            self._possible[register] = bitboards.pack(lanes)
        return bitboards.bit(self._possible[register], bit.data)

    def _hoped(self, term: Term, rising: Callable[[Node], Term]) -> Term:
        if not isinstance(term, Node):
            return term
        term.graph.spend(1)
        if term.op == "all":
            return every(self._hoped(part, rising) for part in conjuncts(term))
        test = term.inputs[0] if term.op == "not" else term
        if test.op == "all":
            return some(self._hoped(part, rising) for part in disjuncts(term))
        if test.op == "bit" and test.inputs[0].op == "variable":
            if test is term:
                return rising(test) if test in self._rises else term
            return 1 if test in self._falls else term
        if term.op == "within" and (number := term.inputs[0]).op == "field":
            least, most = term.data
            too_high = 0 if number in self._falls else negate(numbers.within(number, SMALLEST, most))
            too_low = 0 if number in self._rises else negate(numbers.within(number, least, LARGEST))
            return negate(either(too_high, too_low))
        return 1
