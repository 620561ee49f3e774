"""The extreme Nash equilibria of a game for two, exactly.

Each is a pair of vertices, one of each player's best-reply polytope, at which every strategy is either
not played or a best reply. All other equilibria are mixtures of these.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from pysolve.hidden.tableau import Tableau
from pysolve.model.limits import budget

# How many numbers may be worked out in each stage of the search: a few seconds' worth.
MAX_WORK = 4_000_000
MAX_EQUILIBRIA = 10_000

Rows = Sequence[Sequence[int]]
Mix = tuple[Fraction, ...]
Pair = tuple[Mix, Mix]


@dataclass
class Equilibria:
    pairs: list[Pair]
    complete: bool


def extreme_equilibria(first: Rows, second: Rows) -> Equilibria:
    """Each table has a row for each of its own player's strategies."""
    rows, columns = _undominated(first, second)
    # The first player's mixes are bounded by what they let the second get, and the other way about.
    ours = Tableau.at_origin([[second[column][row] for row in rows] for column in columns])
    theirs = Tableau.at_origin([[first[row][column] for column in columns] for row in rows])
    our_vertices, ours_complete = _vertices(ours, 0)
    their_vertices, theirs_complete = _vertices(theirs, len(rows))
    matches = _matching(our_vertices, their_vertices, len(rows) + len(columns))
    pairs = list(islice(matches, MAX_EQUILIBRIA))
    complete = ours_complete and theirs_complete and next(matches, None) is None
    whole = [
        (_widened(x, rows, len(first)), _widened(y, columns, len(second)))
        for x, y in pairs or _lemke_howson(ours, theirs)
    ]
    return Equilibria(sorted(whole, reverse=True), complete)


def _undominated(first: Rows, second: Rows) -> tuple[list[int], list[int]]:
    """No equilibrium plays a strategy that another always beats."""
    rows, columns = list(range(len(first))), list(range(len(second)))
    work = 0
    while (work := work + len(rows) * len(columns)) < MAX_WORK:
        kept = _unbeaten(first, rows, columns), _unbeaten(second, columns, rows)
        if kept == (rows, columns):
            break
        rows, columns = kept
    return rows, columns


def _work(tableau: Tableau) -> int:
    """The cost of one pivot."""
    return len(tableau.rows) * (len(tableau.free) + 1) * (1 + tableau.scale.bit_length() // 200) + 100


def _unbeaten(table: Rows, own: Sequence[int], replies: Sequence[int]) -> list[int]:
    tick = budget().tick
    lines = {strategy: [table[strategy][reply] for reply in replies] for strategy in own}
    kept: list[int] = []
    for strategy in sorted(own, key=lambda strategy: -sum(lines[strategy])):
        tick(0)
        # Missing a beaten strategy only costs time later, so few rivals are tried.
        if not any(all(map(int.__gt__, lines[rival], lines[strategy])) for rival in kept[:200]):
            kept.append(strategy)
    return sorted(kept)


def _vertices(origin: Tableau, shift: int) -> tuple[dict[int, Mix], bool]:
    """Each vertex but the origin, by the set of its labels as bits; and whether that is all of them.

    The labels are the first player's strategies and then the second's, so variables are turned by `shift`.
    """
    labels = len(origin.basic) + len(origin.free)
    work = 0
    found: dict[int, Mix] = {}
    seen = {frozenset(origin.free)}
    pending = [origin]
    while pending:
        tableau = pending.pop()
        for column, entering in enumerate(tableau.free):
            free = frozenset(tableau.free) ^ {entering, tableau.basic[tableau.leaving(column)]}
            if free in seen:
                continue
            if (work := work + _work(tableau)) > MAX_WORK:
                return found, False
            seen.add(free)
            pending.append(vertex := tableau.pivot(column))
            bits = sum(1 << (variable + shift) % labels for variable in vertex.zeros())
            if bits not in found:
                found[bits] = vertex.mix()
    return found, True


def _matching(ours: dict[int, Mix], theirs: dict[int, Mix], labels: int) -> Iterator[Pair]:
    """The pairs of vertices that have every label between them."""
    tick = budget().tick
    mixes = list(theirs.values())
    # For each label, the set of their vertices that have it, as bits.
    holders = [
        int("0" + "".join(str(bits >> label & 1) for bits in reversed(theirs)), 2) for label in range(labels)
    ]
    for bits, mix in ours.items():
        tick(0)
        partners = (1 << len(mixes)) - 1
        for label in range(labels):
            if not bits >> label & 1:
                partners &= holders[label]
        while partners:
            yield mix, mixes[partners.bit_length() - 1]
            partners ^= 1 << partners.bit_length() - 1


def _lemke_howson(ours: Tableau, theirs: Tableau) -> list[Pair]:
    """One equilibrium, unless the way is too long: drop a label, and pivot until it comes back."""
    labels = len(ours.basic) + len(ours.free)
    tableaux, shifts = [ours, theirs], (0, len(ours.free))
    side = label = work = 0
    while (work := work + _work(tableaux[side])) < MAX_WORK:
        column = tableaux[side].free.index((label - shifts[side]) % labels)
        tableaux[side] = tableaux[side].pivot(column)
        label = (tableaux[side].free[column] + shifts[side]) % labels
        if label == 0:
            return [(tableaux[0].mix(), tableaux[1].mix())]
        side = 1 - side
    return []


def _widened(mix: Mix, kept: Sequence[int], count: int) -> Mix:
    shares = dict(zip(kept, mix, strict=True))
    return tuple(shares.get(strategy, Fraction(0)) for strategy in range(count))
