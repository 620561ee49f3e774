"""Solving a game as a sum of impartial games, by their nim-values."""

from collections.abc import Callable, Sequence

from pysolve.bridge.codec import Atom
from pysolve.bridge.prolog_rules import PrologRules
from pysolve.model.errors import NotApplicable, RuleError
from pysolve.model.moves import Move
from pysolve.model.place import Place
from pysolve.model.rules import Rules, winner_takes
from pysolve.model.solver import Answer, Solver
from pysolve.proof.oracle import BATCH, nodes_at
from pysolve.solvers.nim_values import NOT_IMPARTIAL, Length, NimAnswer, seat_to_move

NimEngine = Callable[[Sequence[Place], Length], list[NimAnswer]]


def in_prolog(rules: PrologRules, request: str) -> NimEngine:
    """One of the requests of prolog/bridge/sums.pl."""

    def answers(places: Sequence[Place], length: Length) -> list[NimAnswer]:
        positions = [place.state_in(rules) for place in places]
        replies = rules.worker.call("sums", request, positions, Atom(length))
        return [NimAnswer(nim, peak, list(map(Move, line)), nodes) for nim, peak, line, nodes in replies]

    return answers


class NimSolver(Solver):
    """Raises NotApplicable on finding that the game is no sum.

    `capacity` is that of a recognised bag, or None where the rules declare their parts.
    """

    def __init__(self, rules: Rules, nim_answers: NimEngine, capacity: int | None) -> None:
        if isinstance(rules, PrologRules) and not rules.worker.call("sums", "is_impartial"):
            raise NotApplicable(f"{NOT_IMPARTIAL}, with no to_move/2, ending/2 or chance")
        self._nim_answers, self._capacity = nim_answers, capacity

    def solve(self, place: Place) -> Answer:
        return self._answers([place], "whole")[0]

    def solve_each(self, places: Sequence[Place]) -> list[Answer]:
        return self._answers(places, "first")

    def solve_moves(self, place: Place) -> list[Answer]:
        # Lines are how false parts come to light. A recognised bag needs none.
        return self._answers(place.children(), "first" if self._capacity is None else "none")

    def _answers(self, places: Sequence[Place], length: Length) -> list[Answer]:
        answers: list[Answer] = []
        for start in range(0, len(places), BATCH):
            batch = places[start : start + BATCH]
            try:
                found, seats = self._nim_answers(batch, length), self._seats(batch)
            except RuleError as fault:
                # A search may never reach the fault. If it does, it can name the play.
                raise NotApplicable(f"the rules go wrong in some part ({fault.message})") from None
            if self._capacity is not None and any(each.peak > self._capacity for each in found):
                raise NotApplicable(f"some play would put more than {self._capacity} elements in the bag")
            answers += map(self._answer, found, seats)
        return answers

    def _seats(self, places: Sequence[Place]) -> list[int]:
        # Only the Python form has the seat at the head of a state.
        if self._capacity is None or any(isinstance(place.rules, PrologRules) for place in places):
            return list(map(seat_to_move, nodes_at(places)))
        return [place.state_in(place.rules)[0] for place in places]

    def _answer(self, found: NimAnswer, seat: int) -> Answer:
        return Answer(
            values=winner_takes(seat, 2, 1 if found.nim else -1),
            line=found.line,
            nodes=found.nodes,
            algorithm="sprague-grundy",
            assumes=["parts"] if self._capacity is None else [],
            notes=[f"nim-value: {found.nim}"],
            details={"nim_value": found.nim},
        )
