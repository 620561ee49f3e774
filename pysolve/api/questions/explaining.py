"""Why a position has its value, in the game's own moves."""

from pysolve.api.answers.explanation import Explanation
from pysolve.api.moving import after
from pysolve.api.questions.proving import exact_solver
from pysolve.api.session import Session
from pysolve.model.errors import InputError
from pysolve.model.place import Place
from pysolve.proof.argument import argue


def explain(
    session: Session,
    place: Place,
    depth: int | None,
    why_not: object | None,
    engine: str | None,
    **keywords: object,
) -> Explanation:
    solver = exact_solver(session, engine, **keywords)
    asked = None if why_not is None else after(place, [why_not])
    if asked is not None and asked.parent is not place:
        hint = "--after makes the moves that come before it"
        raise InputError(f"--why-not takes one move, not {why_not!r}", hint=hint)
    return Explanation(argue(place, solver, depth, asked), session.defaults)
