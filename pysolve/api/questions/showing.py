"""Showing the search: traces, play, and the best response to a fixed strategy."""

import random
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pysolve.api.questions.base import PositionBase
from pysolve.model.rules import mover, seat_named

if TYPE_CHECKING:
    from pysolve.api.answers.strategy import Strategy
    from pysolve.api.answers.tracing import Trace
    from pysolve.api.game import Position
    from pysolve.api.play.responding import BestResponse, Policy


class Showing(PositionBase):
    def trace(
        self,
        *,
        fold: int | None = None,
        compare: bool = False,
        timeout: float | None = None,
        memory: int | str | None = None,
        **keywords: Any,
    ) -> "Trace":
        """Each step of alpha-beta, minimax or maxn. Other keywords are those of `solve`.

        At most `fold` nodes are printed or drawn. `compare` also counts the work under other move orders.
        """
        from pysolve.api.answers.folding import DEFAULT_FOLD
        from pysolve.api.answers.tracing import traced

        options = self._session.options(**keywords)
        with self._session.working(timeout, memory):
            self._session.require_steady_rules()
            return traced(
                self._session, self._place, options, DEFAULT_FOLD if fold is None else fold, compare
            )

    def play(
        self,
        *sides: str,
        seed: int | None = None,
        ask: Callable[[str], str] | None = None,
        say: Callable[[str], object] = print,
        timeout: float | None = None,
        memory: int | str | None = None,
        **keywords: Any,
    ) -> "Position":
        """Play these sides, or else the one to move, against the solver. Returns where play stopped.

        `ask` stands in for `input`. The limits apply to each move, and other keywords are those of `solve`.
        """
        from pysolve.api.play.opponent import Opponent, require_open_turns
        from pysolve.api.play.playing import Match

        require_open_turns(self._session, self._place, "play")
        people = {self._seat(side) for side in sides or [None]}
        opponent = Opponent(self._session, self._session.options(**keywords), timeout, memory)
        match = Match(self._session, opponent, people, random.Random(seed), ask or input, say)
        return self._at(match.play(self._place))

    def best_response(
        self,
        opponent: "Policy | Strategy | str",
        player: str | None = None,
        *,
        timeout: float | None = None,
        memory: int | str | None = None,
    ) -> "BestResponse":
        """The most that `player`, or else the player to move, can get when all the others follow `opponent`.

        That is "first", "random", a Strategy, or a function from a position to a move or to a mapping from
        moves to probabilities. It is asked once for each position, however that is reached.
        """
        from pysolve.api.play.opponent import require_open_turns
        from pysolve.api.play.responding import best_response

        with self._session.working(timeout, memory):
            self._session.require_steady_rules()
            require_open_turns(self._session, self._place, "best_response")
            return best_response(self, self._seat(player), opponent)

    def _seat(self, player: str | None) -> int:
        if player is None:
            return mover(self._place.node()) or 0
        return seat_named(player, self.players, suggest=True)

    def _repr_svg_(self) -> str | None:
        from pysolve.render.notebook import position_svg

        turn = f"{self.to_move} to move" if self.to_move else ""
        board = self._session.rules.board(self._place.state)
        return position_svg(board, str(self), turn if self.payoffs is None else "game over")

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))
