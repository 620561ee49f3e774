"""The compiled forms of games in the rule language."""

import weakref
from typing import TYPE_CHECKING

from pysolve.api.session import Session
from pysolve.api.solvers import exact
from pysolve.model.errors import NotApplicable
from pysolve.model.options import Options
from pysolve.model.solver import Solver

if TYPE_CHECKING:
    from pysolve.compiled.engine import Engine
    from pysolve.compiled.form.program import Program


def solver_for(session: Session, options: Options) -> Solver | None:
    if options.engine == "native":
        _check_native(session, options)
    elif options.engine != "prolog" or options.algorithm != "auto" or not _may_compile(session):
        return None
    from pysolve.api.parallel import cores
    from pysolve.compiled.choosing import Compiling, DefaultSolver
    from pysolve.language.python.rules import GameRules

    def native(program: "Program") -> "Engine":
        from pysolve.compiled.native.engine import NativeEngine

        return NativeEngine(program, cores())

    def prolog(program: "Program") -> "Engine":
        from pysolve.compiled.prolog.engine import PrologEngine

        return PrologEngine(program, session.definition.source, cores())

    rules = session.rules
    assert isinstance(rules, GameRules)
    if options.engine == "native":
        from pysolve.compiled.native.code import load_llvm

        load_llvm()
        return Compiling(rules, native)
    solver = DefaultSolver(rules, prolog, lambda: exact.solver_for(session, options))
    # Weakly, so that a solver which the session has forgotten takes its worker with it.
    kept = weakref.ref(solver)
    session.on_close(lambda: live.close() if (live := kept()) else None)
    return solver


def _may_compile(session: Session) -> bool:
    """What can be told without loading the compiler."""
    traits = session.rules.traits
    return (
        session.format == "game" and len(session.rules.players) == 2 and not (traits.chance or traits.hidden)
    )


def _check_native(session: Session, options: Options) -> None:
    if session.format != "game":
        message = "the native engine takes only .game files, as it compiles the rule language"
        raise NotApplicable(message, hint="leave out --engine native")
    if options.algorithm != "auto":
        message = f"the native engine has no {options.algorithm} algorithm"
        raise NotApplicable(message, hint="leave out --engine native or --algorithm")
