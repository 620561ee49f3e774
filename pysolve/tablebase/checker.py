"""The checker of a tablebase. It holds each entry to those of its successors, once, and never searches.

Why a table that passes is true, for each player against all the others. Let the side that a value favours
keep to moves that hold it. The value never turns against that side at a turn, nor in expectation at chance,
and a play that ends pays its last value. Endless play pays 0, so it would matter only by staying for ever
at a value other than 0. It cannot: whatever the other side does, there is a chance to follow falling ranks.
With no chance the rank is the distance, as it is exactly one more than the least or the greatest that can
follow.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from pysolve.model.errors import RuleError
from pysolve.model.limits import budget
from pysolve.model.numbers import Exact, show_value
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Node, Rules, State, Turn

_BATCH = 500


class Entry(NamedTuple):
    """For each player: the value, and unless that is 0, the moves to an end or to chance that changes it."""

    values: tuple[Exact, ...]
    ranks: tuple[int, ...]
    # The number of the best move, where the values are approximate and so do not show it.
    choice: int | None = None


Lookup = Callable[[State], Entry | None]


class Flaw(Exception):
    def __init__(self, reason: str, place: Place) -> None:
        super().__init__(reason)
        self.reason, self.moves = reason, place.played()


def check_table(start: Place, lookup: Lookup, key: Callable[[State], Hashable]) -> int:
    """Raise Flaw unless every entry that play can reach holds. Give their number, by `key`."""
    if isinstance(start.node(), End):
        return 0
    seen, pending, count = {key(start.state)}, [start], 0
    while pending:
        batch, pending[-_BATCH:] = pending[-_BATCH:], []
        for place in batch:
            budget().tick()
            count += 1
            for child, node, due in check_entry(place, lookup):
                # The native engine keeps an entry for an end at which a player is merely stuck.
                if (name := key(child.state)) in seen or (entry := lookup(child.state)) is None:
                    continue
                seen.add(name)
                if not isinstance(node, End):
                    pending.append(child)
                elif entry == due:
                    count += 1
                else:
                    raise Flaw("the entry is not what the game's end pays", child)
    return count


def check_entry(place: Place, lookup: Lookup) -> list[tuple[Place, Node, Entry]]:
    """Raise Flaw unless a position's entry follows from those of its successors, and give these."""
    node, entry = place.node(), lookup(place.state)
    if entry is None:
        raise Flaw("this position has no entry", place)
    following = list(successors_of(place, node, lookup))
    if reason := mismatch(place.rules, node, entry, [each for _, _, each in following]):
        raise Flaw(reason, place)
    return following


def successors_of(place: Place, node: Node, lookup: Lookup) -> Iterator[tuple[Place, Node, Entry]]:
    """The rules themselves give the entries of ends."""
    if isinstance(node, Chance):
        children = [place.child(move, state) for move, probability, state in node.outcomes if probability]
    elif isinstance(node, Turn):
        children = [place.child(move, state) for move, state in node.moves]
    else:
        raise Flaw("no one player moves here, nor chance", place)
    for child, after in zip(children, place.rules.nodes([each.state for each in children]), strict=True):
        if isinstance(after, RuleError):
            raise after.reached_by(child.played())
        entry = (
            Entry(after.payoffs, (0,) * len(after.payoffs)) if isinstance(after, End) else lookup(child.state)
        )
        if entry is None:
            raise Flaw("this position has no entry", child)
        yield child, after, entry


def mismatch(rules: Rules, node: Node, entry: Entry, following: Sequence[Entry]) -> str | None:
    for seat, (player, value, rank) in enumerate(zip(rules.players, entry.values, entry.ranks, strict=True)):
        values = [each.values[seat] for each in following]
        ranks = [each.ranks[seat] + 1 for each in following if each.values[seat] == value]
        if isinstance(node, Chance):
            odds = [probability for _, probability, _ in node.outcomes if probability]
            due: Exact = sum(p * each for p, each in zip(odds, values, strict=True))
            due_rank = min(ranks) if len(ranks) == len(values) else 0
        else:
            chooses = isinstance(node, Turn) and node.player == seat
            due = max(values) if chooses else min(values)
            due_rank = (min if chooses == (value > 0) else max)(ranks, default=0)
        if value != due:
            return f"the entry gives {player} {show_value(value)}, but its moves give {show_value(due)}"
        due_rank = due_rank if value else 0
        if rank != due_rank:
            return f"the entry gives {player} a distance of {rank}, but its moves give {due_rank}"
    return None
