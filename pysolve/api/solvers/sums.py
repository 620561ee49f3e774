"""Sums of impartial games. They are searched like any other game."""

from pysolve.api.session import Session
from pysolve.model.options import Options
from pysolve.model.solver import Solver


def solver_for(session: Session, options: Options) -> Solver | None:
    return None
