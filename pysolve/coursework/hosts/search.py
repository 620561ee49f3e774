"""A student's search in Python, and the game that it is given."""

import math
import reprlib
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any

from pysolve.coursework.hosts.loading import attempt, load_function


class Game:
    """The same questions that a search in Prolog may ask."""

    def __init__(self, nodes: Sequence[Sequence[Any]]) -> None:
        self._nodes = {state: rest for state, *rest in nodes}
        self._read: dict[str, None] = {}

    def to_move(self, state: str) -> str:
        return str(self._nodes[state][0])

    def moves(self, state: str) -> list[tuple[int, str]]:
        return [(move, result) for move, odds, result in self._nodes[state][2] if odds is None]

    def chance(self, state: str) -> list[tuple[int, Fraction, str]]:
        return [(move, odds, result) for move, odds, result in self._nodes[state][2] if odds is not None]

    def leaf(self, state: str) -> int | None:
        return None if self._nodes[state][2] else self.estimate(state)

    def estimate(self, state: str) -> int:
        self._read[state] = None
        return int(self._nodes[state][1])


class Host:
    def __init__(self, file: str, sandbox: bool, name: str, arity: int) -> None:
        self._function, self.description = load_function(file, sandbox, name, [arity])

    def search(self, nodes: Sequence[Sequence[Any]], depth: int | None) -> dict[str, Any]:
        game = Game(nodes)

        def answer() -> dict[str, Any]:
            result = self._function(game, nodes[0][0], *([] if depth is None else [depth]))
            if isinstance(result, Real):
                return {"move": None, "value": _number(result)}
            if not isinstance(result, tuple | list) or len(result) != 2:
                return {"error": f"it returned {reprlib.repr(result)}, and not the pair (move, value)"}
            move, value = result
            return {"move": "none" if move is None else str(move), "value": _number(value)}

        return attempt(answer) | {"read": list(game._read)}


def _number(value: Any) -> float | str:
    if isinstance(value, Real | Decimal) and not math.isnan(value):
        return float(value)
    return reprlib.repr(value)
