"""A solution that can show itself."""

from pysolve.model.result import Solution
from pysolve.render.summary import summary


class Result(Solution):
    """What `solve` returns."""

    def __str__(self) -> str:
        return summary(self)
