"""A student's strategy in Python. The rules stay with the grader."""

from typing import Any

from pysolve.coursework.hosts.channel import receive, send
from pysolve.coursework.hosts.loading import attempt, load_function
from pysolve.model.player import Game, required


class Host:
    def __init__(self, file: str, sandbox: bool) -> None:
        self._function, self.description = load_function(file, sandbox, "choose", [1, 2])
        self._game = Game(about)
        self._wants_game = len(required(self._function)) != 1

    def choose(self, position: str, state: Any) -> dict[str, Any]:
        given = [self._game] * self._wants_game + [self._game._meet(state, position)]
        return attempt(lambda: {"move": self._function(*given)})


def about(position: Any) -> Any:
    send("about", position)
    return receive()
