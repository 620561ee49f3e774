"""Checking the rules, and one engine against another."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial

from pysolve.analysis import checking, comparing
from pysolve.analysis.survey import DEFAULT_POSITIONS
from pysolve.api.answers.reports import CheckReport, check_report, comparison_report
from pysolve.api.moving import after
from pysolve.api.opening import open_session
from pysolve.api.session import Located, Session
from pysolve.bridge.inspection import PrologInspector, slowness_test
from pysolve.model.definition import Setup
from pysolve.model.errors import InputError, LimitReached
from pysolve.model.options import FASTEST, Options
from pysolve.model.place import Place
from pysolve.model.solver import Solver
from pysolve.solvers.compiling import compiled
from pysolve.solvers.method import Job
from pysolve.solvers.plan import choose_solver, plan

# Rules that unroll further can take minutes to become machine code.
_QUICK_COMPILE_STEPS = 100_000


def check(
    session: Session,
    place: Place,
    against: object | None,
    engine: str | None,
    positions: int | None,
    seed: int,
) -> CheckReport:
    limit = DEFAULT_POSITIONS if positions is None else positions
    if against is not None:
        if engine is not None:
            raise InputError("comparing two sets of rules runs no solver, so it takes no engine")
        return _compare(session, place, against, limit, seed, may_shrink=positions is None)
    try:
        return _check(session, place, engine, limit, seed, may_shrink=positions is None)
    except LimitReached:
        # Tables that filled the memory must not stay.
        session.forget()
        raise


def _check(
    session: Session, place: Place, engine: str | None, limit: int, seed: int, may_shrink: bool
) -> CheckReport:
    chosen = session.options(engine=engine)
    if chosen.engine == FASTEST:
        chosen = Options(engine="python")
    solvers: dict[str, Callable[[], Solver]] = {
        f"the {chosen.engine} engine": partial(choose_solver, session, chosen)
    }
    # GDL is grounded only on request.
    if engine is None and session.format == "game" and plan(session, native := Options(engine="native")):
        solvers["the native engine"] = partial(_if_quick_to_compile, session, native)
    if chosen.engine == "prolog" and plan(session, chaining := Options(algorithm="chaining")):
        solvers["backward chaining"] = partial(choose_solver, session, chaining)
    has_twin = session.definition.rules is not None and chosen.engine == "prolog"
    twin = session.prolog_rules() if has_twin else None
    too_slow = slowness_test([session.rules, twin]) if may_shrink else None
    findings = checking.check(place, solvers, twin, _inspector(session), limit, seed, too_slow)
    shared_rules = session.definition.rules is None or chosen.engine == "python"
    return check_report(findings, has_twin, shared_rules, seed)


def _compare(
    session: Session, place: Place, against: object, limit: int, seed: int, may_shrink: bool
) -> CheckReport:
    with ExitStack() as opened:
        if isinstance(against, Located):
            other, there = against._session, against._place
        else:
            other = opened.enter_context(closing(open_session(against, None, Setup())))
            there = after(Place.start(other.rules), place.played())
        names = session.name, other.name
        if names[0] == names[1]:
            names = f"the first {names[0]}", f"the second {names[1]}"
        too_slow = slowness_test([session.rules, other.rules]) if may_shrink else None
        return comparison_report(comparing.compare(place, there, names, limit, seed, too_slow), names, seed)


def _if_quick_to_compile(session: Session, options: Options) -> Solver:
    compiled(Job(session, options), _QUICK_COMPILE_STEPS)
    return choose_solver(session, options)


def _inspector(session: Session) -> object:
    """What can warn of conflicting endings and of rules that never fire."""
    if session.format != "prolog":
        return session.rules
    return PrologInspector(session.prolog_rules(), session.name, session.setup.state is not None)
