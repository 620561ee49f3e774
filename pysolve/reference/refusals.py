"""What the solvers of this package say to games that they cannot take."""

from pysolve.model.errors import NotApplicable
from pysolve.model.place import Place


def simultaneous_moves(place: Place) -> NotApplicable:
    message = "the moves here are simultaneous, and this algorithm needs the players to take turns"
    return NotApplicable(message, hint="`solve` and `matrix` take simultaneous moves", moves=place.played())


def cycle(algorithm: str, place: Place) -> NotApplicable:
    message = f"this game has a cycle: a position repeats, so {algorithm} would never end"
    return NotApplicable(message, hint="--algorithm auto and retrograde solve cycles", moves=place.played())
