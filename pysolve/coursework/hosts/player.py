"""An entrant in Python, which gives its move or only an estimate. The rules stay with the referee."""

import random
import reprlib
from collections.abc import Sequence
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

from pysolve.coursework.hosts.loading import Unusable, attempt, load_module
from pysolve.coursework.hosts.strategy import about
from pysolve.model.player import Game, estimator, required


class Host:
    def __init__(self, file: str, sandbox: bool, players: Sequence[str]) -> None:
        random.seed(0)
        module, error = load_module(file, sandbox)
        entry = next((name for name in ("choose", "estimate") if callable(getattr(module, name, None))), None)
        if entry is None:
            raise Unusable(error or f"{file} defines neither choose nor estimate")
        self._function, self._game = getattr(module, entry), Game(about, players)
        self._wants_game = len(required(self._function)) != 1
        self._estimate = estimator(self._function, self._game)
        remarks = [f"the file's top level stopped early: {error}"] if error else []
        self.description = {"remarks": remarks, "entry": entry}

    def reseed(self, seed: int) -> bool:
        random.seed(seed)
        return True

    def choose(self, position: Any, state: Any, seat: int, seconds: float) -> dict[str, Any]:
        self._game._begin_turn(seat, seconds)
        given = [self._game] * self._wants_game + [self._game._meet(state, position)]
        return attempt(lambda: {"move": _sendable(self._function(*given))})

    def estimate(self, position: Any, state: Any, seat: int) -> dict[str, Any]:
        def answer() -> dict[str, Any]:
            self._game._known = {}
            value = self._estimate(self._game._meet(state, position), seat)
            return {"value": float(value) if isinstance(value, Real) else reprlib.repr(value)}

        return attempt(answer)


def _sendable(move: Any) -> Any:
    """Whatever cannot be a move goes as text, so that the forfeit can quote it."""
    if isinstance(move, list | tuple):
        return list(map(_sendable, move))
    if move is None or isinstance(move, str | bool | Fraction):
        return move
    return int(str(move)) if isinstance(move, Integral) else reprlib.repr(move)
