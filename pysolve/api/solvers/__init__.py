"""Which solver answers a question. Each module here knows when its own method applies."""

from dataclasses import replace

from pysolve.api.session import Session
from pysolve.api.solvers import compiled, exact, hidden, sums, textbook
from pysolve.model.options import Options
from pysolve.model.solver import Solver

# The first that takes the question answers it. One may also refuse it, by raising NotApplicable.
_SPECIALISTS = (hidden, textbook, sums, compiled)


def choose_solver(session: Session, options: Options) -> Solver:
    """The solver for these options. It is kept, with its tables, until the game is closed."""

    def make() -> Solver:
        session.require_steady_rules()
        for specialist in _SPECIALISTS:
            solver: Solver | None = specialist.solver_for(session, options)
            if solver is not None:
                return solver
        return exact.solver_for(session, options)

    return session.kept(("solver", replace(options, all_moves=False)), make)
