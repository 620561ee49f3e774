"""The value of a position, and best play."""

import time

from pysolve.api.answers.result import Result, result_of
from pysolve.api.session import Session
from pysolve.api.solvers import choose_solver
from pysolve.model.errors import LimitReached
from pysolve.model.options import Options
from pysolve.model.place import Place
from pysolve.model.rules import mover


def solve(
    session: Session, place: Place, options: Options, timeout: float | None, memory: int | str | None
) -> Result:
    players = list(place.rules.players)
    started = time.monotonic()
    seat = limits = None
    try:
        with session.working(timeout, memory) as limits:
            seat = mover(place.node())
            solver = choose_solver(session, options)
            answer = solver.solve(place)
            replies = solver.solve_moves(place) if options.all_moves else None
            return result_of(place, answer, solver.engine, started, replies)
    except LimitReached as limit:
        # Tables that filled the memory must not stay.
        session.forget()
        return Result(
            players=players,
            to_move=None if seat is None else players[seat],
            status="unknown",
            engine=options.engine,
            algorithm=options.algorithm,
            nodes=limits.positions if limits else 0,
            seconds=time.monotonic() - started,
            reason=limit.message,
            notes=[limit.hint] if limit.hint else [],
        )
