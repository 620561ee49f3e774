"""A user's own Prolog goal, in the game's module."""

import sys
from typing import Any

from pysolve.api.questions.base import PositionBase
from pysolve.model.errors import InputError, LimitReached

MAX_ANSWERS = 100_000


class Querying(PositionBase):
    def query(
        self,
        goal: str,
        /,
        *,
        limit: int | None = None,
        timeout: float | None = None,
        memory: int | str | None = None,
        **bindings: Any,
    ) -> list[dict[str, Any]]:
        """Every answer to `goal`, or the first `limit`. Keywords bind its variables: `query("X > 1", X=2)`.

        Variables that start with an underscore are left out. What the goal prints goes to standard error.
        """
        if limit is not None and (not isinstance(limit, int) or limit < 1):
            raise InputError(f"limit must be a whole number of at least 1, not {limit!r}")
        with self._session.working(timeout, memory):
            answers, printed = self._session.prolog_rules().query(goal, bindings, limit or MAX_ANSWERS + 1)
            # The goal may have changed the rules, and with them all that was worked out.
            self._session.forget()
        sys.stderr.write(printed)
        if limit is None and len(answers) > MAX_ANSWERS:
            message = f"the limit of {MAX_ANSWERS:,} answers was reached"
            raise LimitReached(message, hint="say how many are wanted with --limit")
        return answers
