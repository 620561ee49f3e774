"""The general exact methods, which take any game of perfect information."""

from pysolve.api.session import Session
from pysolve.bridge.exact import PrologSolver
from pysolve.model.options import Options
from pysolve.model.solver import Solver


def solver_for(session: Session, options: Options) -> Solver:
    if options.engine == "python":
        from pysolve.reference.exact import ExactSolver

        return ExactSolver(session.rules, options.algorithm)
    return PrologSolver(session.prolog_rules(), options.algorithm)
