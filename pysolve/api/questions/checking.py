"""Checking the rules, and one engine against another."""

from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from pysolve.api.questions.base import PositionBase
from pysolve.api.session import Session
from pysolve.api.solvers import choose_solver
from pysolve.model.errors import InputError, LimitReached, NotApplicable
from pysolve.model.solver import Solver

if TYPE_CHECKING:
    from pysolve.api.answers.reports import CheckReport

# Rules that unroll further can take minutes to become machine code.
_QUICK_COMPILE_STEPS = 100_000


class Checking(PositionBase):
    def check(
        self,
        *,
        against: object | None = None,
        engine: str | None = None,
        positions: int | None = None,
        seed: int = 0,
        timeout: float | None = None,
        memory: int | str | None = None,
    ) -> "CheckReport":
        """Look for faults in the rules, and hold the engines to the Python reference solver.

        `against` compares the rules with other rules instead: a position, or anything that `load` takes.
        A game of more than `positions` positions is sampled, as `seed` decides. By default that is
        50,000 positions, or fewer if the rules are slow.
        """
        from pysolve.analysis.survey import DEFAULT_POSITIONS

        limit = DEFAULT_POSITIONS if positions is None else positions
        if against is not None and engine is not None:
            raise InputError("comparing two sets of rules runs no solver, so it takes no engine")
        with self._session.working(timeout, memory):
            if against is not None:
                return self._compare(against, limit, seed, may_shrink=positions is None)
            try:
                return self._check(engine, limit, seed, may_shrink=positions is None)
            except LimitReached:
                # Tables that filled the memory must not stay.
                self._session.forget()
                raise

    def _check(self, engine: str | None, limit: int, seed: int, may_shrink: bool) -> "CheckReport":
        from pysolve.analysis.checking import check
        from pysolve.api.answers.reports import check_report
        from pysolve.bridge.inspection import slowness_test

        session = self._session
        chosen = session.options(engine=engine)
        solvers = {f"the {chosen.engine} engine": partial(choose_solver, session, chosen)}
        if engine is None and session.definition.typed is not None:
            solvers["the native engine"] = partial(_native_if_quick, session)
        has_twin = session.definition.rules is not None and chosen.engine == "prolog"
        twin = session.prolog_rules() if has_twin else None
        too_slow = slowness_test([session.rules, twin]) if may_shrink else None
        findings = check(self._place, solvers, twin, _inspector(session), limit, seed, too_slow)
        shared_rules = session.definition.rules is None or chosen.engine == "python"
        return check_report(findings, has_twin, shared_rules, seed)

    def _compare(self, against: object, limit: int, seed: int, may_shrink: bool) -> "CheckReport":
        from pysolve.analysis.comparing import compare
        from pysolve.api.answers.reports import comparison_report
        from pysolve.api.loading import load
        from pysolve.bridge.inspection import slowness_test

        with ExitStack() as closing:
            other = against
            if not isinstance(other, PositionBase):
                other = closing.enter_context(load(against)).after(self.played)
            names = self._session.name, other._session.name
            if names[0] == names[1]:
                names = f"the first {names[0]}", f"the second {names[1]}"
            too_slow = slowness_test([self._session.rules, other._session.rules]) if may_shrink else None
            found = compare(self._place, other._place, names, limit, seed, too_slow)
            return comparison_report(found, names, seed)


def _native_if_quick(session: Session) -> Solver:
    from pysolve.compiled.form.compiler import compile_game
    from pysolve.compiled.form.graph import Unsupported
    from pysolve.language.tree import Game

    game = session.definition.typed
    assert isinstance(game, Game)
    try:
        compile_game(game, steps=_QUICK_COMPILE_STEPS)
    except Unsupported as reason:
        raise NotApplicable(str(reason)) from None
    return choose_solver(session, session.options(engine="native"))


def _inspector(session: Session) -> object:
    """What can warn of conflicting endings and of rules that never fire."""
    if session.format != "prolog":
        return session.rules
    from pysolve.bridge.inspection import PrologInspector

    return PrologInspector(session.prolog_rules(), session.name, session.setup.state is not None)
