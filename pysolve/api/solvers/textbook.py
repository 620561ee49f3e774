"""Minimax, alpha-beta and maxn, as in a lecture, and every search that is cut short."""

from dataclasses import replace

from pysolve.api.session import Session
from pysolve.bridge.textbook import PrologTextbookSolver
from pysolve.model.errors import NotApplicable
from pysolve.model.options import Options
from pysolve.model.textbook import TEXTBOOK_ALGORITHMS, Textbook


def solver_for(session: Session, options: Options) -> Textbook | None:
    if options.algorithm in TEXTBOOK_ALGORITHMS or options.shapes_the_tree:
        return textbook_solver(session, options)
    return None


def textbook_solver(session: Session, options: Options) -> Textbook:
    """Here `auto` means alphabeta."""
    if options.algorithm == "auto":
        options = replace(options, algorithm="alphabeta")
    if options.algorithm not in TEXTBOOK_ALGORITHMS:
        hint = f"choose {', '.join(TEXTBOOK_ALGORITHMS)}"
        raise NotApplicable(f"{options.algorithm} cannot limit or reorder its search", hint=hint)
    if options.engine == "native":
        message = f"the native engine does not run the textbook {options.algorithm} or a limited search"
        raise NotApplicable(message, hint="use --engine prolog or python")
    if options.engine == "python":
        from pysolve.reference.textbook import TextbookSolver

        return TextbookSolver(session.rules, options)
    return PrologTextbookSolver(session.prolog_rules(), options, session.rules.traits)
