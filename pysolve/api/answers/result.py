"""A solution that can show itself."""

import time
from contextlib import suppress
from typing import Any

from pysolve.model.errors import RuleError
from pysolve.model.moves import Move
from pysolve.model.numbers import Value, exact
from pysolve.model.place import Place
from pysolve.model.result import Outcome, Solution, rounded
from pysolve.model.rules import End, Traits, mover
from pysolve.model.solver import Answer, least_sure
from pysolve.render.summary import summary


class Result(Solution):
    """What `solve` returns."""

    def __str__(self) -> str:
        return summary(self)

    def _repr_svg_(self) -> str | None:
        from pysolve.render.notebook import solution_svg

        return solution_svg(self)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))


def result_of(place: Place, answer: Answer, started: float, replies: list[Answer] | None = None) -> Result:
    """An engine's answer as users see it. `replies` has an answer for the result of each move."""
    players, node = list(place.rules.players), place.node()
    seat = mover(node)
    answers = [answer, *(replies or ())]
    status = least_sure(each.status for each in answers)
    values: list[Value] = [*answer.values, *(reply.values[seat or 0] for reply in replies or ())]
    error = None
    if status == "approximate":
        floats, error = rounded(list(map(exact, values)), max(each.error for each in answers))
        values = list(floats)
    moves: dict[Move, Value] | None = None
    distances: dict[Move, int | None] | None = None
    if replies is not None:
        children = place.children()
        names = [child.move for child in children if child.move is not None]
        left = map(_distance, children, replies)
        distances = {name: None if n is None else n + 1 for name, n in zip(names, left, strict=True)}
        moves = dict(zip(names, values[len(players) :], strict=True))
    return Result(
        players=players,
        to_move=None if seat is None else players[seat],
        status=status,
        engine=answer.engine,
        method=answer.method,
        algorithm=answer.algorithm,
        nodes=answer.nodes,
        seconds=time.monotonic() - started,
        values=dict(zip(players, values, strict=False)),
        outcome=_outcome(answer, seat or 0, place.rules.traits) if status == "exact" else None,
        best_move=answer.line[0] if answer.line else None,
        line=list(answer.line),
        moves=moves,
        distance=_distance(place, answer),
        distances=distances,
        error=error,
        assumes=sorted({claim for each in answers for claim in each.assumes}),
        notes=list(answer.notes),
        details=dict(answer.details),
        over=isinstance(node, End),
    )


def _distance(place: Place, answer: Answer) -> int | None:
    if answer.distance is None and not answer.line:
        # A limited search may have stopped short of a fault here.
        with suppress(RuleError):
            return 0 if isinstance(place.node(), End) else None
    return answer.distance


def _outcome(answer: Answer, seat: int, traits: Traits) -> Outcome | None:
    if len(answer.values) != 2 or sum(answer.values) != 2 * traits.par:
        return None
    # What maxn predicts is a guarantee only if the payoffs are sure to be opposite everywhere.
    if (
        traits.chance
        or traits.hidden
        or answer.unseen_moves
        or (answer.algorithm == "maxn" and traits.numeric)
    ):
        return None
    value = answer.values[seat]
    return "win" if value > traits.par else "loss" if value < traits.par else "draw"
