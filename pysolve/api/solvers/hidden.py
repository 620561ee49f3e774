"""Games with hidden information or simultaneous moves."""

from pysolve.api.session import Session
from pysolve.model.errors import NotApplicable
from pysolve.model.options import Options
from pysolve.model.solver import Solver


def solver_for(session: Session, options: Options) -> Solver | None:
    if session.rules.traits.hidden or options.algorithm == "clairvoyant":
        raise NotApplicable("games with hidden information are not supported")
    return None
