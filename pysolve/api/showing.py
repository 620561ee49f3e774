"""Showing the search: traces, play, and the best response to a fixed strategy."""

from typing import TYPE_CHECKING, Any

from pysolve.api.base import PositionBase

if TYPE_CHECKING:
    from pysolve.api.tracing import Trace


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
        """Each step of alpha-beta, or of minimax. Other keywords are those of `solve`.

        At most `fold` nodes are printed or drawn. `compare` also counts the work under other move orders.
        """
        from pysolve.api.folding import DEFAULT_FOLD
        from pysolve.api.tracing import traced

        options = self._session.options(**keywords)
        with self._session.working(timeout, memory):
            return traced(
                self._session, self._place, options, DEFAULT_FOLD if fold is None else fold, compare
            )
