"""Making the moves that a user names."""

from collections.abc import Iterable

from pysolve.model.characters import retyping_hint
from pysolve.model.definition import Setup
from pysolve.model.errors import InputError, NotApplicable, did_you_mean
from pysolve.model.moves import Move, find_move, notation, split_terms
from pysolve.model.place import Place
from pysolve.model.rules import Rules, Turn, successors
from pysolve.model.terms import Term

_LISTED_MOVES = 30


def after(place: Place, moves: Iterable[object]) -> Place:
    for move in each_move(moves):
        place = _step(place, move)
    return place


def set_up(place: Place, setup: Setup) -> Place:
    if place.rules.traits.hidden:
        message = "with hidden information, what the players know depends on the moves that led here"
        raise NotApplicable(message, hint="use after(), or load the game with another start")
    return place.placed(place.rules.changed(place.state, setup))


def each_move(moves: Iterable[object]) -> Iterable[str]:
    for given in moves:
        if isinstance(given, Move | Term):
            yield str(given)
        elif isinstance(given, str):
            yield from split_terms(given)
        elif isinstance(given, list):
            yield from each_move(given)
        else:
            yield notation(given)


def because(place: Place, typed: str) -> str:
    """What follows "is not a legal move": the line of the rules that forbids it, if there is one."""
    from pysolve.api.reasons import why_illegal

    reason = why_illegal(place, typed)
    return f": {reason}" if reason else ""


def _step(place: Place, typed: str) -> Place:
    node = place.node()
    results = dict(successors(node))
    move = find_move(typed, list(results))
    if move is not None:
        return place.child(move, results[move])
    if not results:
        raise InputError(f"{typed} cannot be played: the game is over", moves=place.played())
    listed = ", ".join(list(results)[:_LISTED_MOVES]) + (", ..." if len(results) > _LISTED_MOVES else "")
    whose = f" for {place.rules.players[node.player]}" if isinstance(node, Turn) else ""
    hint = f"the legal moves{whose} are {listed}"
    if len(results) > _LISTED_MOVES and (nearest := did_you_mean(typed, results)):
        hint = f"{nearest} {hint}"
    if retype := retyping_hint(typed):
        hint = f"{retype}\nhint: {hint}"
    raise InputError(f"{typed} is not a legal move{because(place, typed)}", hint=hint, moves=place.played())


def moved(place: Place, rules: Rules) -> Place:
    """The same play under rules that have the same states."""
    steps = []
    while place.parent is not None:
        steps.append(place)
        place = place.parent
    place = Place(rules, place.state)
    for step in reversed(steps):
        place = Place(rules, step.state, place, step.move)
    return place
