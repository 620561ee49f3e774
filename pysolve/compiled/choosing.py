"""The solver for each engine, and what takes over when a search meets something that it cannot handle."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from pysolve.language.tree import Game
from pysolve.model.limits import budget
from pysolve.model.place import Place
from pysolve.model.solver import Answer, Solver

from .engine import Engine
from .form.compiler import compile_game
from .form.graph import Unsupported
from .form.program import Program
from .solver import Astray, CompiledSolver, OutOfScope, refusal

Reply = TypeVar("Reply")
# The default engine was not asked to compile, so it gives up much sooner than the native one.
DEFAULT_STEPS = 30_000
_SECONDS_BEFORE_HINT = 4.0
_HINT = "this game can be compiled to machine code: --engine native is usually many times faster"


class Relay(Solver):
    """Answers with the compiled rules for as long as they can be relied on.

    It starts again without a declared symmetry that a line of play shows to be false. It hands over to
    the `general` solver for good on meeting a cycle or payoffs that do not cancel, or if there is none,
    raises NotApplicable.
    """

    def __init__(
        self,
        game: Game,
        engine: str,
        make_engine: Callable[[Program], Engine],
        general: Callable[[], Solver] | None = None,
    ) -> None:
        self.engine = engine
        self._game, self._make_engine, self._general = game, make_engine, general
        self._may_hint = general is not None
        self._solver = self._compiled(trust_symmetry=True)

    def solve(self, place: Place) -> Answer:
        self._arrange_hint()
        return self._ask(lambda solver: solver.solve(place))

    def solve_each(self, places: Sequence[Place]) -> list[Answer]:
        return self._ask(lambda solver: solver.solve_each(places))

    def solve_moves(self, place: Place) -> list[Answer]:
        return self._ask(lambda solver: solver.solve_moves(place))

    def close(self) -> None:
        if isinstance(self._solver, CompiledSolver):
            self._solver.close()

    def _compiled(self, trust_symmetry: bool) -> Solver:
        limit = {"steps": DEFAULT_STEPS} if self._general else {}
        try:
            program = compile_game(self._game, trust_symmetry=trust_symmetry, **limit)
        except Unsupported as reason:
            if self._general is None:
                raise refusal(str(reason)) from None
            return self._general()
        return CompiledSolver(program, self._make_engine(program))

    def _ask(self, question: Callable[[Solver], Reply]) -> Reply:
        solver = self._solver
        try:
            return question(solver)
        except Astray:
            if not (isinstance(solver, CompiledSolver) and solver.assumes):
                raise
            successor = self._compiled(trust_symmetry=False)
        except OutOfScope:
            if self._general is None:
                raise
            self._may_hint = False
            successor = self._general()
        self.close()
        self._solver = successor
        return self._ask(question)

    def _arrange_hint(self) -> None:
        limits = budget()

        def hint() -> None:
            if self._may_hint:
                self._may_hint = False
                with suppress(Unsupported):
                    if not isinstance(self._solver, CompiledSolver):
                        compile_game(self._game, steps=10 * DEFAULT_STEPS)
                    limits.watcher.note(_HINT)

        if self._may_hint:
            limits.after(_SECONDS_BEFORE_HINT, hint)
