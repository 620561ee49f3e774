"""The normal form."""

from typing import TYPE_CHECKING

from pysolve.api.questions.base import PositionBase

if TYPE_CHECKING:
    from pysolve.hidden.table import Table


class Matrices(PositionBase):
    def matrix(self, *, timeout: float | None = None, memory: int | str | None = None) -> "Table":
        """Every player's reduced strategies played against each other, with the equilibria."""
        from pysolve.hidden.normal_form import NormalForm
        from pysolve.hidden.table import Table

        with self._session.working(timeout, memory):
            self._session.require_steady_rules()
            return Table(NormalForm(self._place))
