"""Solving a game as a sum, with a general solver behind it for when it proves not to be one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from pysolve.bridge.codec import Atom
from pysolve.bridge.rules import PrologRules
from pysolve.model.errors import NotApplicable, RuleError
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.place import Place
from pysolve.model.rules import winner_takes
from pysolve.model.solver import Answer, Solver
from pysolve.proof.nim_values import Length, NimAnswer, seat_to_move
from pysolve.proof.oracle import BATCH, nodes_at

NimEngine = Callable[[Sequence[Place], Length], list[NimAnswer]]
_SECONDS_BEFORE_NOTE = 2.0


def in_prolog(rules: PrologRules, request: str) -> NimEngine:
    """One of the requests of prolog/bridge/sums.pl."""

    def answers(places: Sequence[Place], length: Length) -> list[NimAnswer]:
        positions = [place.state_in(rules) for place in places]
        replies = rules.worker.call("sums", request, positions, Atom(length))
        return [NimAnswer(nim, peak, list(map(Move, line)), nodes) for nim, peak, line, nodes in replies]

    return answers


class SumSolver(Solver):
    """`capacity` is that of a recognised bag, or None where the rules declare their parts."""

    def __init__(
        self, engine: str, nim_answers: NimEngine, capacity: int | None, general: Callable[[], Solver]
    ) -> None:
        self.engine = engine
        self._nim_answers, self._capacity, self._make_general = nim_answers, capacity, general
        self._given_up: str | None = None

    def give_up(self, reason: str) -> None:
        """From now on the game is searched whole."""
        note = self._given_up = f"not solved as a sum of games: {reason}"
        limits = budget()
        limits.after(_SECONDS_BEFORE_NOTE, lambda: limits.watcher.note(note))

    def solve(self, place: Place) -> Answer:
        answers = self._as_sums([place], "whole")
        if answers is not None:
            return answers[0]
        answer = self._general.solve(place)
        return replace(answer, notes=[*answer.notes, str(self._given_up)])

    def solve_each(self, places: Sequence[Place]) -> list[Answer]:
        return self._in_batches(places, "first")

    def solve_moves(self, place: Place) -> list[Answer]:
        # Lines are how false parts come to light. A recognised bag needs none.
        return self._in_batches(place.children(), "first" if self._capacity is None else "none")

    def _in_batches(self, places: Sequence[Place], length: Length) -> list[Answer]:
        answers: list[Answer] = []
        for start in range(0, len(places), BATCH):
            batch = places[start : start + BATCH]
            answers += self._as_sums(batch, length) or self._general.solve_each(batch)
        return answers

    @cached_property
    def _general(self) -> Solver:
        return self._make_general()

    def _as_sums(self, places: Sequence[Place], length: Length) -> list[Answer] | None:
        if self._given_up:
            return None
        try:
            found = self._nim_answers(places, length)
            seats = self._seats(places)
        except NotApplicable as obstacle:
            self.give_up(obstacle.message)
        except RuleError as fault:
            # A search may never reach the fault. If it does, it can name the play.
            self.give_up(f"the rules go wrong in some part ({fault.message})")
        else:
            if self._capacity is None or all(each.peak <= self._capacity for each in found):
                return list(map(self._answer, found, seats))
            self.give_up(f"some play would put more than {self._capacity} elements in the bag")
        return None

    def _seats(self, places: Sequence[Place]) -> list[int]:
        if self._capacity is None:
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
