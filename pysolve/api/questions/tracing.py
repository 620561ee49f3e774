"""Each step of a search."""

from pysolve.api.answers.folding import DEFAULT_FOLD
from pysolve.api.answers.tracing import Trace, traced
from pysolve.api.session import Session
from pysolve.model.options import Options
from pysolve.model.place import Place


def trace(
    session: Session,
    place: Place,
    options: Options,
    fold: int | None,
    compare: bool,
    player: str | None = None,
) -> Trace:
    session.require_pure_rules()
    return traced(session, place, options, DEFAULT_FOLD if fold is None else fold, compare, player)
