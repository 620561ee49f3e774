"""Where a position has a distance: the moves to the end if the winner hurries and the loser delays."""

from collections.abc import Sequence

from pysolve.model.numbers import Value
from pysolve.model.rules import Rules


def pacemaker(rules: Rules, values: Sequence[Value]) -> int | None:
    """The player whose value sets the pace: the winner of two, or one who plays alone. None in a draw."""
    if rules.traits.chance or len(values) > 2:
        return None
    if len(values) == 1:
        return 0 if values[0] else None
    if sum(values) != 2 * rules.traits.par or values[0] == values[1] or max(values) <= 0:
        return None
    return int(values[1] > values[0])


def why_no_distance(rules: Rules, values: Sequence[Value]) -> str | None:
    """A sentence for one who asked for a distance, unless a draw is the reason."""
    if rules.traits.chance:
        return "no distance is given, as chance bears on the length of play"
    if len(values) > 2:
        return "no distance is given, as there are more than two players"
    if len(values) == 2 and sum(values) != 2 * rules.traits.par:
        return NOT_OPPOSED
    return None


NOT_OPPOSED = "no distance is given, as one player's gain is not the other's loss"
