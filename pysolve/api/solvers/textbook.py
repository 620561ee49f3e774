"""Minimax, alpha-beta and maxn, as in a lecture."""

from pysolve.api.session import Session
from pysolve.bridge.textbook import PrologTextbookSolver
from pysolve.model.errors import NotApplicable
from pysolve.model.options import Options
from pysolve.model.solver import Solver


def solver_for(session: Session, options: Options) -> Solver | None:
    if options.shapes_the_tree:
        raise NotApplicable("limited search is not supported")
    if options.algorithm not in ("minimax", "alphabeta", "maxn"):
        return None
    if options.engine == "native":
        raise NotApplicable(f"the native engine does not run {options.algorithm}", hint="use --engine prolog")
    if options.engine == "python":
        from pysolve.reference.textbook import TextbookSolver

        return TextbookSolver(session.rules, options)
    return PrologTextbookSolver(session.prolog_rules(), options)
