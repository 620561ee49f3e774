"""A student's strategy in Python. The rules stay with the grader, which is asked about each state once."""

import inspect
from collections.abc import Hashable
from typing import Any

from pysolve.coursework.hosts.channel import receive, send
from pysolve.coursework.hosts.loading import attempt, load_function


class Game:
    def __init__(self) -> None:
        self._positions: dict[Hashable, str] = {}
        self._known: dict[Hashable, tuple[Any, Any, list[tuple[Any, Any, Any]]]] = {}

    def to_move(self, state: Hashable) -> Any:
        return self._about(state)[0]

    def ending(self, state: Hashable) -> Any:
        return self._about(state)[1]

    def moves(self, state: Hashable) -> list[tuple[Any, Any]]:
        return [(move, result) for move, odds, result in self._about(state)[2] if odds is None]

    def chance(self, state: Hashable) -> list[tuple[Any, Any, Any]]:
        return [outcome for outcome in self._about(state)[2] if outcome[1] is not None]

    def _meet(self, state: Any, position: str) -> Any:
        state = _frozen(state)
        self._positions[state] = position
        return state

    def _about(self, state: Hashable) -> tuple[Any, Any, list[tuple[Any, Any, Any]]]:
        if state not in self._known:
            if state not in self._positions:
                raise ValueError(f"{state!r} is not a state that the game gave you")
            send("about", self._positions[state])
            mover, ending, moves = receive()
            results = [(_frozen(move), odds, self._meet(*result)) for move, odds, *result in moves]
            self._known[state] = _frozen(mover), _frozen(ending), results
        return self._known[state]


class Host:
    def __init__(self, file: str, sandbox: bool) -> None:
        self._function, self.description = load_function(file, sandbox, "choose", [1, 2])
        self._game = Game()
        parameters = inspect.signature(self._function).parameters.values()
        self._wants_game = sum(each.default is each.empty for each in parameters) != 1

    def choose(self, position: str, state: Any) -> dict[str, Any]:
        given = [self._game] * self._wants_game + [self._game._meet(state, position)]
        return attempt(lambda: {"move": self._function(*given)})


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
