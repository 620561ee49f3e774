"""Backward chaining with the rules of prolog/games/winning.pl, as a solver."""

from pysolve.bridge.codec import Atom
from pysolve.bridge.exact import PrologSolver
from pysolve.bridge.prolog_rules import PrologRules
from pysolve.model.errors import NotApplicable
from pysolve.model.rules import Rules
from pysolve.model.solver import Answer


class ChainingSolver(PrologSolver):
    """`own` is the user's form of the rules, which knows best what an ending may pay."""

    def __init__(self, rules: PrologRules, own: Rules) -> None:
        # A Prolog program can build payoffs that its text does not mention.
        plain = not own.traits.numeric or (own is not rules and own.traits.payoffs_unmentioned)
        if own.traits.chance or own.traits.par or not plain:
            what = "has chance" if own.traits.chance else "may pay any number"
            hint = "leave out --algorithm chaining"
            raise NotApplicable(f"chaining proves a win, a loss or a draw, but this game {what}", hint=hint)
        super().__init__(rules, "chaining")

    def _answers(self, positions: list[str], length: str) -> list[Answer]:
        replies = self._rules.worker.call("chaining", "chained_answers", positions, Atom(length))
        return [self._answer(*reply) for reply in replies]
