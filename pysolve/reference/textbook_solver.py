"""Running the textbook searches: once for each player, within checked bounds, or deeper and deeper."""

import time
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import count
from math import inf

from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, Value
from pysolve.model.options import Options
from pysolve.model.place import Place
from pysolve.model.rules import Rules, mover
from pysolve.model.search_options import Searched, Textbook, false_bounds
from pysolve.reference import refusals
from pysolve.reference.limited import Leaf, SearchTree
from pysolve.reference.places import place_in
from pysolve.reference.recursion import Recursive, run
from pysolve.reference.searches import Line, OutOfTime, Search


class TextbookSolver(Textbook):
    def __init__(self, rules: Rules, options: Options) -> None:
        super().__init__(rules.traits, options)
        self.rules = rules

    def search(self, place: Place, options: Options, *, record: bool = False) -> Searched:
        place = place_in(self.rules, place)
        if options.think is None:
            return self._search(place, options, inf, record)
        deadline = time.monotonic() + options.think
        seat = mover(place.node()) or 0
        # The first round always finishes, so that there is a move to give.
        found = self._search(place, replace(options, depth=0 if options.depth == 0 else 1), inf)
        for depth in count(2) if options.depth is None else range(2, options.depth + 1):
            if not found.cut_short["depth"] or found.values[seat] in (inf, -inf):
                break
            try:
                deeper = self._search(place, replace(options, depth=depth), deadline)
            except OutOfTime:
                break
            # Where every move loses, the last round's choice holds out longest.
            found = replace(deeper, line=found.line[:1]) if deeper.values[seat] == -inf else deeper
        return found

    def recorded_for(self, place: Place, seat: int) -> Searched:
        """The search in which this player is max, whoever is to move."""
        return self._search(place_in(self.rules, place), self.options, inf, True, seat)

    def _search(
        self, place: Place, options: Options, deadline: float, record: bool = False, seat: int | None = None
    ) -> Searched:
        infinite = self.rules.traits.wins_are_infinite
        tree = SearchTree(self.rules, options)
        bounds = checked_bounds(tree, place, deadline)
        seat = (mover(place.node()) or 0) if seat is None else seat
        search = Search(tree, seat, bounds.get(seat), deadline, record)
        if options.algorithm == "maxn":
            payoffs, line = run(search.maxn(place))
            values = list(payoffs)
        else:
            value, line = _run(search, place)
            values = [value if other == seat else -value for other in range(len(self.rules.players))]
            # A cut at a chance node settles the other's value only if the bounds hold for both.
            settled = search.payoffs_cancel and len(bounds) != 1
            for other in () if settled else set(range(len(values))) - {seat}:
                values[other], _ = _run(Search(tree, other, bounds.get(other), deadline), place)
        if infinite != self.rules.traits.wins_are_infinite and options.shapes_the_tree:
            # Rules written in Python show that they have chance or payoffs only in play.
            return self._search(place, options, deadline, record, seat)
        return Searched(
            values=values,
            line=list(_moves_of(line)),
            nodes=search.nodes,
            depth=options.depth,
            cut_short=search.cut_short,
            cancelled=search.payoffs_cancel,
            bounds=search.bounds,
            events=search.events,
        )


def checked_bounds(tree: SearchTree, root: Place, deadline: float = inf) -> dict[int, tuple[Exact, Exact]]:
    """The bounds for each player whom they serve.

    A cut trusts them for leaves that it never reads, so each distinct position is looked at first.
    """
    bounds = tree.options.bounds
    if bounds is None:
        return {}
    low, high = bounds
    finished: dict[Hashable, bool] = {}
    tick = budget().tick
    cancel = True

    def check(place: Place, depth: int) -> Recursive[None]:
        nonlocal cancel
        tick(0)
        if time.monotonic() > deadline:
            raise OutOfTime
        key = tree.key(place, depth)
        if key in finished:
            if finished[key]:
                return
            raise refusals.cycle(tree.options.algorithm, place)
        finished[key] = False
        node = tree.expand(place, depth)
        if not isinstance(node, Leaf):
            for _, child in node.branches:
                yield check(child, depth + 1)
        elif low <= node.payoffs[0] <= high:
            cancel = cancel and node.cancels
        else:
            raise false_bounds(node.payoffs[0], tree.rules.players[0], bounds).reached_by(place.played())
        finished[key] = True

    run(check(root, 0))
    return {0: bounds, 1: (-high, -low)} if cancel else {0: bounds}


def _run(search: Search, place: Place) -> tuple[Value, Line]:
    minimax = search.tree.options.algorithm == "minimax"
    return run(search.minimax(place) if minimax else search.alphabeta(place))


def _moves_of(line: Line) -> Iterator[Move]:
    while line is not None:
        place, line = line
        assert place.move is not None
        yield place.move
