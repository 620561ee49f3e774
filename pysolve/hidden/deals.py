"""Averaging over clairvoyance: solve each deal face up, in Python or in the Prolog core."""

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from pysolve.bridge.prolog_rules import PrologRules
from pysolve.hidden.observations import different_moves, views_at
from pysolve.model.errors import NotApplicable
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, exact, simplest
from pysolve.model.place import Place
from pysolve.model.rules import Chance, Turn
from pysolve.model.solver import Solver


class Deal(NamedTuple):
    """The moves of chance up to the first turn, and what each move is then worth, face up, to its maker."""

    moves: Sequence[Move]
    probability: Exact
    worth: dict[Move, Exact]


class Opening(NamedTuple):
    """The deals that the player to move cannot tell apart, and each move's average over them."""

    player: int
    deals: Sequence[Deal]
    averages: dict[Move, Exact]
    choice: Move


class FaceUp(NamedTuple):
    values: Sequence[Exact]
    openings: Sequence[Opening]
    nodes: int


def face_up_in_prolog(rules: PrologRules, start: Place) -> FaceUp:
    with rules.searching_from(start) as position:
        values, openings, nodes = rules.worker.call("clairvoyance", "face_up", position)

    def by_move(pairs: list[tuple[str, Exact]]) -> dict[Move, Exact]:
        return {Move(move): worth for move, worth in pairs}

    found = [
        Opening(
            player,
            [
                Deal(list(map(Move, moves)), probability, by_move(worth))
                for moves, probability, worth in deals
            ],
            by_move(averages),
            Move(choice),
        )
        for player, deals, averages, choice in openings
    ]
    return FaceUp(values, found, nodes)


def face_up_in_python(solver: Solver, start: Place) -> FaceUp:
    """`solver` takes no notice of what is hidden."""
    (whole,) = solver.solve_each([start])
    groups: dict[tuple[int, Hashable], tuple[Place, list[Deal]]] = {}
    for trail, probability in _deals(start):
        if not isinstance(node := trail[-1].node(), Turn):
            continue
        moves = [Move(place.move) for place in trail[1:]]
        answers = zip(node.moves, solver.solve_moves(trail[-1]), strict=True)
        worth = {move: exact(answer.values[node.player]) for (move, _), answer in answers}
        first, deals = groups.setdefault((node.player, _known(trail, node)), (trail[-1], []))
        if deals and deals[0].worth.keys() != worth.keys():
            raise different_moves(node.player, first, list(deals[0].worth), trail[-1], list(worth))
        deals.append(Deal(moves, probability, worth))
    openings = [_opening(player, deals) for (player, _), (_, deals) in groups.items()]
    return FaceUp(list(map(exact, whole.values)), openings, whole.nodes)


def _deals(start: Place) -> Iterator[tuple[list[Place], Exact]]:
    """The places on the way to each end of chance's opening moves. The list is changed afterwards."""
    tick = budget().tick
    trail: list[Place] = []
    passed: dict[Hashable, None] = {}
    pending: list[tuple[Place, Exact, int]] = [(start, 1, 0)]
    while pending:
        tick(0)
        place, probability, depth = pending.pop()
        while len(trail) > depth:
            del passed[trail.pop().state]
        if place.state in passed:
            message = "the deal has a cycle: chance can go on for ever, so the deals cannot be listed"
            raise NotApplicable(message, hint="use --algorithm auto", moves=place.played())
        trail.append(place)
        passed[place.state] = None
        if isinstance(node := place.node(), Chance):
            outcomes = reversed(node.outcomes)
            pending += [(place.child(move, s), probability * p, depth + 1) for move, p, s in outcomes if p]
        else:
            yield trail, probability


def _known(trail: Sequence[Place], turn: Turn) -> Hashable:
    if turn.information_set is not None:
        return (turn.information_set,)
    views = [seen[turn.player] for seen in map(views_at, trail) if seen is not None]
    # A player remembers each change of their view. Without views, they see every move.
    return None, tuple([view for view, _ in groupby(views)] or [place.move for place in trail])


def _opening(player: int, deals: Sequence[Deal]) -> Opening:
    total = sum(deal.probability for deal in deals)
    averages = {
        move: simplest(Fraction(sum(deal.probability * deal.worth[move] for deal in deals), total))
        for move in deals[0].worth
    }
    return Opening(player, deals, averages, max(averages, key=averages.__getitem__))
