"""Games with hidden information or simultaneous moves."""

from functools import partial

from pysolve.api.session import Session
from pysolve.api.solvers import exact
from pysolve.model.errors import NotApplicable
from pysolve.model.options import Options
from pysolve.model.place import Place
from pysolve.model.rules import Simultaneous
from pysolve.model.solver import Solver


def solver_for(session: Session, options: Options) -> Solver | None:
    traits = session.rules.traits
    if options.algorithm == "clairvoyant":
        return _clairvoyant(session, options)
    if traits.hidden:
        return _under_hidden_information(session, options)
    return _with_simultaneous_moves(session, options) if traits.simultaneous else None


def _clairvoyant(session: Session, options: Options) -> Solver:
    from pysolve.hidden.clairvoyance import Clairvoyant
    from pysolve.hidden.deals import face_up_in_prolog, face_up_in_python

    if method := _needs_turns(options, allowed=("clairvoyant",)):
        hint = "without it, each deal is solved with its hidden information face up"
        raise NotApplicable(f"{method} cannot be combined with clairvoyance", hint=hint)
    # The Prolog core solves no matrix games.
    if options.engine == "python" or session.rules.traits.simultaneous:
        return Clairvoyant("python", face_up_in_python)
    return Clairvoyant("prolog", partial(face_up_in_prolog, session.prolog_rules()))


def _under_hidden_information(session: Session, options: Options) -> Solver:
    from pysolve.hidden.solver import HiddenSolver, no_move_values

    if method := _needs_turns(options, allowed=("auto",)):
        raise NotApplicable(
            f"this game has hidden information, where {method} does not apply",
            hint="plain `pysolve solve` finds its value with mixed strategies,"
            " and --algorithm clairvoyant solves each deal face up",
        )
    if options.all_moves:
        raise no_move_values()
    return HiddenSolver(session.rules, options.pure)


def _with_simultaneous_moves(session: Session, options: Options) -> Solver | None:
    from pysolve.hidden.simultaneous import SimultaneousSolver
    from pysolve.hidden.turns_first import TurnsFirst

    method = _needs_turns(options, allowed=("auto", "retrograde"))
    if method is None:
        mixing = SimultaneousSolver(session.rules, options.pure)
        return TurnsFirst(lambda: exact.solver_for(session, options), mixing)
    # Rules may allow simultaneous moves and never need one. A search refuses the first that it meets.
    if not isinstance(Place.start(session.rules).node(), Simultaneous):
        return None
    raise NotApplicable(
        f"this game has simultaneous moves, where {method} does not apply",
        hint="plain `pysolve solve` finds its value with mixed strategies, and --pure with pure ones",
    )


def _needs_turns(options: Options, allowed: tuple[str, ...]) -> str | None:
    """What the options ask for that needs visible moves, made in turn."""
    if options.algorithm not in allowed:
        return options.algorithm
    if options.shapes_the_tree:
        return "a limited or reordered search"
    return "the native engine" if options.engine == "native" else None
