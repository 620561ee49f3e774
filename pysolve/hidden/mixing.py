"""What the solvers of this package add to a solver: moves with probabilities."""

from abc import abstractmethod

from pysolve.hidden.wording import Probabilities
from pysolve.model.errors import NotApplicable
from pysolve.model.place import Place
from pysolve.model.solver import Solver


class MixingSolver(Solver):
    @abstractmethod
    def probabilities(self, place: Place, player: int) -> Probabilities:
        """How likely each move is, for a player who chooses here."""


def require_start(place: Place) -> None:
    """Under hidden information, only the start is known to everybody."""
    if place.rules.traits.hidden and place.parent is not None:
        raise NotApplicable(
            "this game has hidden information, and starting from a later position would reveal it",
            hint="solve it from the start: the strategy covers everything that a player can come to know",
        )
