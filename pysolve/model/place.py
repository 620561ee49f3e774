"""A position together with the play that reached it."""

from collections.abc import Callable, Hashable
from typing import TypeVar, cast

from pysolve.model.errors import EngineError, RuleError
from pysolve.model.moves import Move
from pysolve.model.rules import Form, Node, Rules, State, successors

T = TypeVar("T")


class Placement(Move):
    """Stands in a play where a position was set up by hand. No rules offer it, so it cannot be replayed."""

    rules: Rules
    state: State

    @classmethod
    def of(cls, rules: Rules, state: State) -> "Placement":
        placement = cls(f"at({rules.as_term(state)})")
        placement.rules, placement.state = rules, state
        return placement

    def state_in(self, twin: Rules) -> State:
        return self.state if twin is self.rules else twin.from_term(self.rules.as_term(self.state))

    def __reduce__(self) -> tuple[type[Move], tuple[str]]:
        return Move, (str(self),)


class Place:
    """A state of `rules`, linked to the place before it.

    Engines keep states in forms of their own, so only moves mean the same to all of them.
    """

    __slots__ = ("_twins", "move", "parent", "rules", "state")

    def __init__(self, rules: Rules, state: State, parent: "Place | None" = None, move: Move | None = None):
        self.rules = rules
        # Opaque, so that code for one form of the rules has to ask for it with `state_in`.
        self.state: Hashable = state
        self.parent = parent
        self.move = move
        self._twins: dict[Rules, State] | None = None

    @classmethod
    def start(cls, rules: Rules) -> "Place":
        return cls(rules, rules.initial)

    def child(self, move: Move, state: State) -> "Place":
        return Place(self.rules, state, self, move)

    def placed(self, state: State) -> "Place":
        """Any state of the same rules, which play need not reach."""
        start = Place.start(self.rules)
        return start if state == start.state else start.child(Placement.of(self.rules, state), state)

    def children(self) -> list["Place"]:
        return [self.child(move, state) for move, state in successors(self.node())]

    def node(self) -> Node:
        return self.ask(self.rules.node)

    def ask(self, question: Callable[..., T], *arguments: object) -> T:
        """What a method of the rules says of this state. A fault in them names the moves that reach it."""
        try:
            return question(self.state, *arguments)
        except RuleError as fault:
            raise fault.reached_by(self.played()) from None

    def played(self) -> list[Move]:
        """The moves from the start."""
        moves = []
        place = self
        while place.parent is not None and place.move is not None:
            moves.append(place.move)
            place = place.parent
        return moves[::-1]

    def explain(self, fault: RuleError) -> RuleError:
        """A fault that an engine met `fault.moves` below here, in the rules' own words if they agree."""
        place = self
        try:
            for move in fault.moves or ():
                results: dict[str, State] = dict(successors(place.node()))
                if move not in results:
                    break
                place = place.child(Move(move), results[move])
            else:
                place.node()
        except RuleError as own:
            return own
        return fault.reached_by([*self.played(), *(fault.moves or ())])

    def state_in(self, twin: Rules[Form]) -> Form:
        """The same position in another form of the same rules, found by making the same moves."""
        if twin is self.rules:
            return cast(Form, self.state)
        pending = []
        place = self
        while place.parent is not None and twin not in (place._twins or ()):
            pending.append(place)
            place = place.parent
        state: Form = (place._twins or {}).get(twin, twin.initial)
        for place in reversed(pending):
            results: dict[Move | None, State] = (
                {place.move: place.move.state_in(twin)}
                if isinstance(place.move, Placement)
                else dict(successors(twin.node(state)))
            )
            if place.move not in results:
                hint = "this is a fault in pysolve; `pysolve check` shows the difference"
                raise EngineError(f"the engines disagree on whether {place.move} is legal", hint=hint)
            state = results[place.move]
            place._twins = (place._twins or {}) | {twin: state}
        return state
