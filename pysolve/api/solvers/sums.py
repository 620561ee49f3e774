"""Sums of impartial games: rules that declare their parts, and .game files that can be seen to have them."""

from pysolve.api.session import Session
from pysolve.api.solvers import compiled, exact
from pysolve.bridge.rules import PrologRules
from pysolve.model.options import Options
from pysolve.model.solver import Solver


def solver_for(session: Session, options: Options) -> Solver | None:
    if options.algorithm != "auto" or options.engine not in ("prolog", "python"):
        return None
    if session.rules.traits.parts:
        return _sum_solver(session, options, None)
    if session.format != "game":
        return None
    from pysolve.language.tree import Game
    from pysolve.proof.bags import bag_of_parts

    game = session.definition.typed
    bag = bag_of_parts(game) if isinstance(game, Game) else None
    return None if bag is None else _sum_solver(session, options, bag.capacity)


def _sum_solver(session: Session, options: Options, capacity: int | None) -> Solver:
    from pysolve.proof.nim_values import NOT_IMPARTIAL, BagParts, DeclaredParts
    from pysolve.proof.sum_solver import SumSolver, in_prolog

    def general() -> Solver:
        return compiled.solver_for(session, options) or exact.solver_for(session, options)

    rules, declared = session.rules, capacity is None
    if options.engine == "prolog":
        answers = in_prolog(session.prolog_rules(), "declared_answers" if declared else "bag_answers")
    else:
        answers = (DeclaredParts if declared else BagParts)(rules).answers
    solver = SumSolver(options.engine, answers, capacity, general)
    if isinstance(rules, PrologRules) and not rules.worker.call("sums", "is_impartial"):
        solver.give_up(f"{NOT_IMPARTIAL}, with no to_move/2, ending/2 or chance")
    return solver
