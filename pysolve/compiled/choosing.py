"""The solver for each engine, and what takes over when a search meets something that it cannot handle."""

import random
from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from pysolve.language.python.rules import GameRules
from pysolve.model.limits import Watcher, budget, limited
from pysolve.model.place import Place
from pysolve.model.rules import Rules, Turn
from pysolve.model.solver import Answer, Solver

from .engine import Engine
from .form.compiler import MAX_STEPS, compile_game
from .form.graph import Unsupported
from .form.program import Program
from .solver import Astray, CompiledSolver, OutOfScope, refusal

Reply = TypeVar("Reply")
Question = Callable[[Solver], Reply]
# The default engine compiles at once if that takes few steps, and otherwise only for a long search.
_QUICK_STEPS, _PATIENT_STEPS = 20_000, 400_000
# The compiled Prolog handles every slot of a bag at each move, so lists win on larger ones.
_LARGEST_BAG = 12
_PROBED_POSITIONS = 60
_SECONDS_BEFORE_HINT = 4.0
_HINT = "this game can be compiled to machine code: --engine native is usually many times faster"


class _Relay(Solver):
    """Puts every question through `_ask`, which chooses who answers."""

    def solve(self, place: Place) -> Answer:
        return self._ask(lambda solver: solver.solve(place))

    def solve_each(self, places: Sequence[Place]) -> list[Answer]:
        return self._ask(lambda solver: solver.solve_each(places))

    def solve_moves(self, place: Place) -> list[Answer]:
        return self._ask(lambda solver: solver.solve_moves(place))

    @abstractmethod
    def _ask(self, question: Question[Reply]) -> Reply: ...


class Compiling(_Relay):
    """Answers with the compiled rules, and raises NotApplicable for a game that they cannot solve.

    It starts again without a declared symmetry that a line of play shows to be false.
    """

    def __init__(
        self, rules: GameRules, make_engine: Callable[[Program], Engine], steps: int = MAX_STEPS
    ) -> None:
        self._rules, self._make_engine, self._steps = rules, make_engine, steps
        self._solver = self._compile(trust_symmetry=True)
        self.engine = self._solver.engine

    def close(self) -> None:
        self._solver.close()

    def _compile(self, trust_symmetry: bool) -> CompiledSolver:
        try:
            program = compile_game(self._rules.game, steps=self._steps, trust_symmetry=trust_symmetry)
        except Unsupported as reason:
            raise refusal(str(reason)) from None
        return CompiledSolver(self._rules, program, self._make_engine(program))

    def _ask(self, question: Question[Reply]) -> Reply:
        try:
            return question(self._solver)
        except Astray:
            if not self._solver.assumes:
                raise
        self.close()
        self._solver = self._compile(trust_symmetry=False)
        return question(self._solver)


class _Outgrown(Exception):
    pass


class _Impatient(Watcher):
    """The general Prolog search first reports after some thousands of positions."""

    def progress(self, done: int, total: int | None, unit: str) -> None:
        raise _Outgrown


class DefaultSolver(_Relay):
    """Compiled Prolog where that pays, and otherwise the general Prolog core, which takes any game."""

    engine = "prolog"

    def __init__(
        self,
        rules: GameRules,
        make_engine: Callable[[Program], Engine],
        general: Callable[[], Solver],
    ) -> None:
        self._rules, self._make_engine, self._make_general = rules, make_engine, general
        self._general: Solver | None = None
        self._compiled: Compiling | None = None
        self._may_hint = not _wanders_into_a_cycle(rules)
        suits = self._may_hint and all(variable.capacity <= _LARGEST_BAG for variable in rules.game.variables)
        if suits:
            self._compile(_QUICK_STEPS)
        self._on_trial = suits and self._compiled is None

    def solve(self, place: Place) -> Answer:
        if self._may_hint:
            budget().after(_SECONDS_BEFORE_HINT, self._hint)
        return super().solve(place)

    def close(self) -> None:
        if self._compiled:
            self._compiled.close()

    def _compile(self, steps: int) -> None:
        with suppress(OutOfScope):
            self._compiled = Compiling(self._rules, self._make_engine, steps)

    def _ask(self, question: Question[Reply]) -> Reply:
        if self._compiled:
            try:
                return question(self._compiled)
            except OutOfScope:
                self.close()
                self._compiled, self._may_hint = None, False
        general = self._general = self._general or self._make_general()
        if not self._on_trial:
            return question(general)
        with suppress(_Outgrown), limited(watcher=_Impatient()):
            return question(general)
        self._on_trial = False
        self._compile(_PATIENT_STEPS)
        self._may_hint &= self._compiled is not None
        return self._ask(question)

    def _hint(self) -> None:
        if self._may_hint:
            self._may_hint = False
            with suppress(Unsupported):
                if not self._compiled:
                    compile_game(self._rules.game, steps=_PATIENT_STEPS)
                budget().watcher.note(_HINT)


def _wanders_into_a_cycle(rules: Rules) -> bool:
    """A little random play, which spares most games with cycles a compilation that would be wasted."""
    chooser, state, seen = random.Random(0), rules.initial, set()
    for _ in range(_PROBED_POSITIONS):
        seen.add(state)
        node = rules.nodes([state])[0]
        if not isinstance(node, Turn):
            state, seen = rules.initial, set()
        elif any(result in seen for _, result in node.moves):
            return True
        else:
            state = chooser.choice(node.moves)[1]
    return False
