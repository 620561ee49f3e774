"""The Prolog core's minimax, alpha-beta and maxn, as a solver."""

from pysolve.bridge.codec import Atom
from pysolve.bridge.rules import PrologRules
from pysolve.model.moves import Move
from pysolve.model.options import Options
from pysolve.model.place import Place
from pysolve.model.solver import Answer, Solver


class PrologTextbookSolver(Solver):
    engine = "prolog"

    def __init__(self, rules: PrologRules, options: Options) -> None:
        self._rules = rules
        self._options = options

    def solve(self, place: Place) -> Answer:
        algorithm, cutoff = self._options.algorithm, self._options.cutoff
        with self._rules.searching_from(place) as position:
            values, line, nodes = self._rules.worker.call(
                "textbook", "textbook_answer", Atom(algorithm), Atom(cutoff), position
            )
        return Answer(values, list(map(Move, line)), nodes, algorithm)
