"""The best response to a fixed strategy, beside what minimax gets from the same opponent."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from pysolve.api.answers.strategy import Strategy
from pysolve.api.moving import because
from pysolve.api.session import Located, Session
from pysolve.model.errors import InputError, NotApplicable
from pysolve.model.moves import Move, find_move, notation
from pysolve.model.numbers import Exact, Value, exact, show_value
from pysolve.model.place import Place
from pysolve.model.result import rounded
from pysolve.model.rules import Chance, Node, Rules, State, Traits, Turn, successors
from pysolve.model.solver import Answer, Status, least_sure
from pysolve.reference.exact import ExactSolver

# From a position to a move, or to a mapping from moves to probabilities.
Policy = Callable[[Any], Any]
_Mix = Callable[[Place, Turn], Mapping[Move, Exact]]


class _Fixed(Rules):
    """The same game, with the turns of some players handed over to chance."""

    def __init__(self, start: Place, mixes: Mapping[int, _Mix]) -> None:
        self.players, self.initial = start.rules.players, start.state
        self.traits = Traits(chance=True, numeric=True)
        self._mixes = mixes
        self._places = {start.state: start}
        self._nodes: dict[State, Node] = {}

    def enter(self, place: Place) -> Place:
        self._places.setdefault(place.state, place)
        return Place(self, place.state, place.parent, place.move)

    def node(self, state: State) -> Node:
        if state not in self._nodes:
            place = self._places[state]
            node = place.node()
            if isinstance(node, Turn) and node.player in self._mixes:
                mix = self._mixes[node.player](place, node)
                node = Chance([(move, mix[move], result) for move, result in node.moves if mix.get(move)])
            for move, result in successors(node):
                self._places.setdefault(result, place.child(move, result))
            self._nodes[state] = node
        return self._nodes[state]


@dataclass
class BestResponse:
    """`value` is the most that `player` can get from this opponent, and `minimax` what minimax play gets."""

    player: str
    value: Value
    minimax: Value
    # What the player is sure of against every opponent.
    guarantee: Value
    status: Status
    _choose: Callable[[Located], Move] = field(repr=False, compare=False)

    def move(self, position: Located) -> Move:
        """The move to play against this opponent."""
        return self._choose(position)

    def to_json(self) -> dict[str, Any]:
        values = {"value": self.value, "minimax": self.minimax, "guarantee": self.guarantee}
        return {"player": self.player, "status": self.status} | {k: show_value(v) for k, v in values.items()}

    def __str__(self) -> str:
        value, minimax, guarantee = map(show_value, (self.value, self.minimax, self.guarantee))
        return (
            f"against this opponent {self.player} can get {value}; "
            f"minimax guarantees {guarantee}, and gets {minimax}"
        )


def best_response(
    session: Session,
    place: Place,
    seat: int,
    opponent: Policy | Strategy | str,
    at: Callable[[Place], Located],
) -> BestResponse:
    """`at` makes the positions that the opponent is shown."""
    players, theirs = place.rules.players, _mix_of(opponent, at)
    others = {other: theirs for other in range(len(players)) if other != seat}
    cautious = ExactSolver(session.rules)
    guarantee = cautious.solve(place)
    against = _Fixed(place, others)
    solver = ExactSolver(against)
    best = solver.solve(against.enter(place))
    played_out = _Fixed(place, others | {seat: lambda here, _: {Move(cautious.best_move(here)): 1}})
    minimax = ExactSolver(played_out).solve(played_out.enter(place))

    def choose(position: Located) -> Move:
        if not isinstance(position, Located) or position._session is not session:
            raise InputError("this is not a position of the same game")
        with session.working():
            move = solver.best_move(against.enter(position._place))
        if move is None:
            raise NotApplicable(f"{players[seat]} has no move to play here", moves=position._place.played())
        return move

    def value(answer: Answer) -> Value:
        found = answer.values[seat]
        return found if answer.status == "exact" else rounded([exact(found)], answer.error)[0][0]

    status = least_sure(answer.status for answer in (best, minimax, guarantee))
    return BestResponse(players[seat], value(best), value(minimax), value(guarantee), status, choose)


def _mix_of(opponent: Policy | Strategy | str, at: Callable[[Place], Located]) -> _Mix:
    if opponent == "first":
        return lambda _, turn: {turn.moves[0][0]: 1}
    if opponent == "random":
        return lambda _, turn: {move: Fraction(1, len(turn.moves)) for move, _ in turn.moves}
    policy = opponent.probabilities if isinstance(opponent, Strategy) else opponent
    if not callable(policy):
        hint = 'give "first", "random", a Strategy, or a function from a position to a move'
        raise InputError(f"{opponent!r} is not an opponent", hint=hint)
    return lambda place, turn: _checked(policy(at(place)), place, [move for move, _ in turn.moves])


def _checked(given: Any, place: Place, legal: list[Move]) -> dict[Move, Exact]:
    mix: dict[Move, Exact] = {}
    for named, share in given.items() if isinstance(given, Mapping) else [(given, 1)]:
        typed = notation(named) if isinstance(named, tuple) else str(named)
        move = find_move(typed, legal)
        if move is None:
            message = f"the opponent chose {named!r}, which is not a legal move{because(place, typed)}"
            raise InputError(message, moves=place.played())
        try:
            mix[move] = mix.get(move, 0) + exact(share)
        except ValueError:
            raise InputError(f"the opponent gave {share!r} as a probability", moves=place.played()) from None
    if sum(mix.values()) != 1 or min(mix.values()) < 0:
        message = "the opponent's probabilities must not be negative, and must sum to 1"
        raise InputError(message, hint="use fractions.Fraction for thirds", moves=place.played())
    return mix
