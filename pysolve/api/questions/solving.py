"""The value of a position, and best play."""

import time

from pysolve.api.answers.result import Result, result_of
from pysolve.api.session import Session
from pysolve.model.errors import LimitReached, NotApplicable
from pysolve.model.options import LONG_SOLVE_OPTIONS, Options
from pysolve.model.place import Place
from pysolve.model.rules import mover
from pysolve.solvers.plan import runner_for


def solve(
    session: Session, place: Place, options: Options, timeout: float | None, memory: int | str | None
) -> Result:
    players = list(place.rules.players)
    warnings = session.warnings_under(options)
    started = time.monotonic()
    seat = limits = runner = None
    try:
        with session.working(timeout, memory) as limits:
            runner = runner_for(session, options)
            seat = mover(place.node())
            limits.bounds.question = place
            answer = runner.solve(place)
            if answer.status == "exact" and answer.algorithm != "maxn" and options.algorithm != "clairvoyant":
                limits.bounds.settle(answer.values, answer.assumes)
            replies = runner.solve_moves(place) if options.all_moves else None
            result = result_of(place, answer, started, replies)
            result.notes = session.reading + result.notes + session.notes_under(options)
    except NotApplicable as refusal:
        if refusal.hint == "leave out --engine native" and (names := options.changed(LONG_SOLVE_OPTIONS)):
            refusal.hint = f"leave out --{' and --'.join(sorted(names))}, which only the native engine has"
        raise
    except LimitReached as limit:
        # Tables that filled the memory must not stay.
        session.forget()
        result = Result(
            players=players,
            to_move=None if seat is None else players[seat],
            status="unknown",
            engine=runner.method.engine if runner else options.engine,
            algorithm=options.algorithm,
            method=runner.method.name(options.algorithm) if runner else None,
            nodes=limits.positions if limits else 0,
            seconds=time.monotonic() - started,
            reason=limit.message,
            notes=[limit.hint] if limit.hint else [],
        )
        if limits and (bounds := limits.bounds.of(players, place.rules.traits.numeric)):
            result.details["bounds"], result.assumes = bounds, list(limits.bounds.assumes)
    result.warnings = warnings
    return result
