"""A caller's position, in the form of the rules that a solver reads."""

from pysolve.model.place import Place
from pysolve.model.rules import Rules


def place_in(rules: Rules, place: Place) -> Place:
    """The same position with a state of `rules`. It keeps the play that reached it, for messages."""
    if place.rules is rules:
        return place
    return Place(rules, place.state_in(rules), place.parent, place.move)
