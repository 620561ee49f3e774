"""States of a Python class that compare equal, but are different positions."""

from itertools import islice

from pysolve.analysis.problems import Problems, describe
from pysolve.analysis.survey import Survey
from pysolve.model.errors import RuleError
from pysolve.model.place import Place
from pysolve.model.rules import Turn, successors

_HINT = "`==` and `hash` must read all that the rules read, whose turn it is included"


def check_aliases(survey: Survey, problems: Problems) -> None:
    """Ask the rules again at each later way into a position, with the state that this way made."""
    first = {place.state: place for place in survey.places}
    others = (
        place.child(move, state)
        for place in survey.places
        if not isinstance(node := survey.nodes[place.state], RuleError)
        for move, state in successors(node)
        if state in first and first[state].state is not state
    )
    for place in islice(others, survey.limit):
        if difference := _difference(survey, first[place.state], place):
            problems.add("unstable", f"equal states have different {difference}", place, _HINT)
            return


def _difference(survey: Survey, first: Place, other: Place) -> str | None:
    ours, (theirs,) = survey.nodes[first.state], survey.rules.nodes([other.state])
    if isinstance(ours, RuleError) or isinstance(theirs, RuleError) or ours == theirs:
        return None
    turns = isinstance(ours, Turn) and isinstance(theirs, Turn) and ours.player != theirs.player
    one, two = (describe(node, survey.rules.players, moves=not turns) for node in (ours, theirs))
    states = f"{first.state!r:.200} and {other.state!r:.200}"
    if one == two:
        return f"moves: {states}"
    return f"{'turns' if turns else 'futures'}: in one {one}, and in the other {two}; they are {states}"
