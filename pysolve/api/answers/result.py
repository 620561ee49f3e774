"""A solution that can show itself."""

from typing import Any

from pysolve.model.result import Solution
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
