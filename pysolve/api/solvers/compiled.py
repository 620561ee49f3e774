"""The compiled forms of games in the rule language."""

from pysolve.api.session import Session
from pysolve.model.errors import NotApplicable
from pysolve.model.options import Options
from pysolve.model.solver import Solver


def solver_for(session: Session, options: Options) -> Solver | None:
    if options.engine == "native":
        raise NotApplicable("the native engine is not supported", hint="use --engine prolog")
    return None
