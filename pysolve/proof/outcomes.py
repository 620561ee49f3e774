"""A position's outcome as a derivation, by the rules of prolog/games/winning.pl.

The solver only chooses the move where one is enough. Each move and each ending is derived from the rules.
"""

from collections.abc import Callable, Hashable
from functools import cached_property

from pysolve.model.derivation import Reasoner, Step
from pysolve.model.errors import NotApplicable
from pysolve.model.moves import Move
from pysolve.model.place import Place
from pysolve.model.rules import End, Turn, mover
from pysolve.model.solver import Solver
from pysolve.proof.oracle import Oracle

_LONGEST_TERM = 48
_STEPS_FOR_A_RULE = 40
_VERBS = {1: "wins", -1: "loses"}


class Outcomes:
    """A claim has a sign: 1 that the player can force a win, -1 that the others can force a loss."""

    def __init__(self, start: Place, reasoner: Reasoner, solver: Callable[[], Solver]) -> None:
        self._start, self._reasoner, self._solver = start, reasoner, solver
        self._seat = mover(start.node()) or 0
        self.player = start.rules.players[self._seat]
        self._rests_on: dict[Hashable, list[Hashable]] = {}
        self.assumes: list[str] = []

    def derive(self) -> tuple[str, Step]:
        """The verb for the player to move, and its derivation."""
        if sign := self._sign(self._start):
            return _VERBS[sign], self._claim(self._start, sign, True)
        neither = [self._claim(self._start, sign, False) for sign in _VERBS]
        goal = self._goal("draws", self._start)
        if isinstance(self._start.node(), End):
            return "draws", Step(goal, True, "outcome", expand=lambda own: self._at_end(own, self._start))
        return "draws", Step(goal, True, "outcome", reason="neither side can force a win", steps=neither)

    @cached_property
    def _oracle(self) -> Oracle:
        return Oracle(self._solver())

    def _sign(self, place: Place) -> int:
        if isinstance(node := place.node(), End):
            value = node.payoffs[self._seat]
        else:
            value = self._oracle.value(place, self._seat)
            self.assumes = list(dict.fromkeys([*self.assumes, *self._oracle.answer(place).assumes]))
        par = place.rules.traits.par
        return (value > par) - (value < par)

    def _claim(self, place: Place, sign: int, holds: bool) -> Step:
        step = Step(self._goal(_VERBS[sign], place), holds, "outcome", key=(sign, place.state))
        step.expand = lambda own: self._expand(own, place, sign)
        return step

    def _goal(self, verb: str, place: Place) -> str:
        term = self._reasoner.term(place)
        if term is not None and len(term) <= _LONGEST_TERM:
            return f"{verb}({self.player},{term})"
        moves = place.played()[len(self._start.played()) :]
        return f"{self.player} {verb}" + (f" after {'..., ' * (len(moves) > 1)}{moves[-1]}" if moves else "")

    def _expand(self, step: Step, place: Place, sign: int) -> None:
        node = place.node()
        if isinstance(node, End):
            self._at_end(step, place)
            return
        if not isinstance(node, Turn):
            raise no_outcome(place)
        children, name = place.children(), place.rules.players[node.player]
        if ((node.player == self._seat) == (sign == 1)) == step.holds:
            children = [self._witness(place, children, sign, step.holds)]
            step.reason = f"{name} can play {children[0].move}"
        else:
            step.reason = f"that {'holds' if step.holds else 'fails'} after every move of {name}"
        if step.holds:
            self._rests_on[place.state] = [child.state for child in children]
            if any(self._leads_to(child, place) for child in children):
                hint = "`pysolve prove` writes a certificate, which orders the positions of a cycle"
                raise NotApplicable(
                    "this derivation would go round in a circle", hint=hint, moves=place.played()
                )
        for child in children:
            step.steps += [
                legal(self._reasoner, place, child, _STEPS_FOR_A_RULE),
                self._claim(child, sign, step.holds),
            ]

    def _witness(self, place: Place, children: list[Place], sign: int, holds: bool) -> Place:
        """An end if there is one. Else the solver's move, which makes progress where play can repeat."""
        nodes = place.rules.nodes([child.state for child in children])
        ends = [child for child, node in zip(children, nodes, strict=True) if isinstance(node, End)]

        def serves(child: Place) -> bool:
            return (self._sign(child) == sign) == holds and not (holds and self._leads_to(child, place))

        if found := next(filter(serves, ends), None):
            return found
        best = self._oracle.answer(place).line[:1]
        ordered = sorted(children, key=lambda child: child.move not in best)
        return next(filter(serves, ordered), None) or next(
            c for c in ordered if (self._sign(c) == sign) == holds
        )

    def _leads_to(self, child: Place, place: Place) -> bool:
        reached, pending = {child.state}, [child.state]
        while pending:
            fresh = [state for state in self._rests_on.get(pending.pop(), ()) if state not in reached]
            reached.update(fresh)
            pending += fresh
        return place.state in reached

    def _at_end(self, step: Step, place: Place) -> None:
        node = place.node()
        assert isinstance(node, End)
        step.reason = f"the game is over, and pays {self.player} {node.payoffs[self._seat]}"
        step.steps = self._reasoner.over(place, _STEPS_FOR_A_RULE)


def legal(reasoner: Reasoner, place: Place, result: Place, room: int) -> Step:
    assert result.move is not None
    return one_step(result.move, True, reasoner.move(place, result.move, result, room))


def one_step(move: Move, holds: bool, steps: list[Step]) -> Step:
    """The rules' own step for a move, if they have just one that says so."""
    if len(steps) == 1 and steps[0].holds == holds:
        return steps[0]
    attempts = not holds and len(steps) > 1 and not any(step.holds for step in steps)
    step = Step(
        f"legal({move})", holds, "clauses" if attempts else "rule" if steps else "built_in", steps=steps
    )
    if not holds and all(each.holds for each in steps):
        step.reason = "it is not among the moves that the rules give"
    return step


def no_outcome(place: Place) -> NotApplicable:
    hint = "`pysolve explain` argues for its value, and --move derives a move"
    return NotApplicable(
        "a game of chance is neither won nor lost by force", hint=hint, moves=place.played() or None
    )
