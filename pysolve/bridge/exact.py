"""The Prolog core's exact methods, as a solver."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from pysolve.bridge.codec import Atom
from pysolve.bridge.prolog_rules import PrologRules
from pysolve.model.errors import RuleError
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.numbers import simplest
from pysolve.model.place import Place
from pysolve.model.solver import Answer, Solver, TrialOver

_BATCH = 500
_MANY_LISTINGS = 16


class PrologSolver(Solver):
    """`algorithm` is auto or retrograde. The tables stay in the worker between questions.

    With `positions`, it is on trial: all its questions together may enter about that many.
    """

    def __init__(self, rules: PrologRules, algorithm: str, positions: int | None = None) -> None:
        self._rules, self._positions = rules, positions
        self._method = Atom(algorithm)

    def solve(self, place: Place) -> Answer:
        with self._rules.searching_from(place) as position:
            budget().bounds.begin(place, position, self._claims())
            return self._answers([position], "whole")[0]

    def solve_each(self, places: Sequence[Place]) -> list[Answer]:
        answers = []
        for start in range(0, len(places), _BATCH):
            batch = places[start : start + _BATCH]
            try:
                answers += self._answers([place.state_in(self._rules) for place in batch], "first")
            except RuleError:
                # One at a time, to learn which play reaches the fault.
                answers += map(self.solve, batch)
        return answers

    def solve_moves(self, place: Place) -> list[Answer]:
        """Each result that meets a cycle lists all that it reaches, so if many do, one listing serves all."""
        children = place.children()
        answers: list[Answer] = []
        while len(answers) < len(children):
            if sum(answer.algorithm == "retrograde" for answer in answers) >= _MANY_LISTINGS:
                PrologSolver(self._rules, "retrograde", self._positions).solve_each([place])
                return answers + self.solve_each(children[len(answers) :])
            answers += self.solve_each(children[len(answers) : 2 * len(answers) + _MANY_LISTINGS])
        return answers

    def _answers(self, positions: list[str], length: str) -> list[Answer]:
        call, question = self._rules.worker.call, (self._method, positions, Atom(length))
        if self._positions is None:
            replies = call("solve", "exact_answers", *question)
        elif self._positions > 0 and (replies := call("trial", "trial_answers", self._positions, *question)):
            self._positions -= sum(nodes for _, _, nodes, _ in replies)
        else:
            raise TrialOver
        return [self._answer(*reply) for reply in replies]

    def _answer(self, bounds: list[list[Any]], line: list[str], nodes: int, method: str) -> Answer:
        error = max(Fraction(high - low, 2) for low, high in bounds)
        return Answer(
            values=[simplest(Fraction(low + high, 2)) for low, high in bounds],
            line=list(map(Move, line)),
            nodes=nodes,
            algorithm=method,
            status="approximate" if error else "exact",
            error=simplest(error),
            assumes=self._claims(),
        )

    def _claims(self) -> list[str]:
        return ["symmetry"] if self._rules.traits.symmetry else []
