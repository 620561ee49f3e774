"""Where a game of hidden information can be solved from."""

from pysolve.model.errors import NotApplicable
from pysolve.model.place import Place


def require_start(place: Place) -> None:
    """Under hidden information, only the start is known to everybody."""
    if place.rules.traits.hidden and place.parent is not None:
        raise NotApplicable(
            "this game has hidden information, and starting from a later position would reveal it",
            hint="solve it from the start: the strategy covers everything that a player can come to know",
        )
