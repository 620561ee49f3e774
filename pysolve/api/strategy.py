"""A strategy: the move to play at any position."""

from pysolve.api.base import PositionBase
from pysolve.api.solvers import choose_solver
from pysolve.model.errors import InputError, NotApplicable
from pysolve.model.moves import Move
from pysolve.model.options import Options
from pysolve.model.rules import End, Turn


class Strategy:
    """Gets the mover at least their value against any replies. Moves are worked out on demand."""

    def __init__(
        self, start: PositionBase, options: Options, timeout: float | None, memory: int | str | None
    ) -> None:
        self._session = start._session
        self._options = options
        self._limits = (timeout, memory)
        with self._session.working(*self._limits):
            choose_solver(self._session, options).solve_each([start._place])

    def move(self, position: PositionBase) -> Move:
        """The move for the player whose turn it is."""
        if not isinstance(position, PositionBase) or position._session is not self._session:
            hint = "pass the game itself, or a position from its after()"
            raise InputError("this is not a position of the strategy's game", hint=hint)
        with self._session.working(*self._limits):
            node = position._place.node()
            solver = choose_solver(self._session, self._options)
            move = solver.best_move(position._place) if isinstance(node, Turn) else None
        if move is None:
            why = "the game is over" if isinstance(node, End) else "no one player chooses here"
            raise NotApplicable(f"there is no move to play: {why}", moves=position.played)
        return move

    def __repr__(self) -> str:
        return f"<Strategy for {self._session.name}>"
