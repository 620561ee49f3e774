"""Rules are played beside the reference game, which stays in the grader's process."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from pysolve.analysis.comparing import Comparison, compare
from pysolve.analysis.lockstep import Lockstep
from pysolve.analysis.problems import Problem
from pysolve.analysis.survey import Survey
from pysolve.api.formats import SUFFIXES
from pysolve.api.loading import open_source
from pysolve.bridge.prolog_rules import PrologRules
from pysolve.coursework.assignment import Assignment
from pysolve.coursework.confinement import Stopped
from pysolve.coursework.foreign_rules import HostedRules
from pysolve.coursework.kinds.main_file import main_file
from pysolve.coursework.marks import Counterexample, Mark, Part, clipped, part
from pysolve.coursework.runners import PrologRunner, Runner, refusal, running
from pysolve.coursework.submissions import Submission
from pysolve.model.definition import Setup
from pysolve.model.errors import PysolveError, RuleError
from pysolve.model.moves import Move
from pysolve.model.place import Place
from pysolve.model.rules import End, Node, Rules, State, Turn, successors

_NAMES = ("the reference", "your game")
_SIGN = r"^(initial *\(|game |class )"
_PARTS = {"moves": "moves", "probabilities": "moves", "turn": "turns", "information": "turns"}
_PARTS |= {"ending": "endings", "payoffs": "endings"}
_PLAIN_MISTAKES = {
    "turn": "wrong_turn",
    "probabilities": "wrong_probability",
    "information": "wrong_information",
}


class Judge:
    def __init__(self, assignment: Assignment) -> None:
        assert assignment.game is not None
        self.assignment = assignment
        self.game = open_source(*assignment.game, assignment.setup)
        self.reference = self.game._session.rules
        self.survey = Survey(Place.start(self.reference), assignment.positions, assignment.seed)
        self.move_names: dict[Move, State] = {}
        for place, node in self.survey.visits():
            if isinstance(node, RuleError):
                raise node.reached_by(place.played())
            self.move_names.update(successors(node))

    def judge(self, submission: Submission) -> Mark:
        assignment = self.assignment
        main, remarks = main_file(assignment, submission, {*SUFFIXES.values(), "python"}, _SIGN, "rules file")
        with running(submission, main, assignment.limits) as runner:
            rules = self._loaded(runner)
            remarks += runner.remarks()
            found = compare(self.reference, rules, _NAMES, assignment.positions, assignment.seed)
            if found.problem:
                mark = self._faulty(submission.student, rules, found, found.problem)
            else:
                detail = f"right in {'all' if found.complete else 'the'} {found.positions:,} positions tried"
                mark = Mark(
                    submission.student, [part(assignment, n, True, 1, detail) for n in assignment.weights]
                )
        if isinstance(rules, PrologRules) and found.problem:
            remarks += rules.warnings[:5]
        return replace(mark, remarks=[clipped(remark) for remark in remarks + found.notes])

    def _loaded(self, runner: Runner) -> Rules:
        assignment = self.assignment
        if not isinstance(runner, PrologRunner):
            description = runner.start("rules", assignment.sandbox, assignment.setup.params)
            return HostedRules(runner, description, list(self.move_names))
        runner.admit(assignment.sandbox)
        try:
            return PrologRules(runner.source, Setup(), worker=runner)
        except PysolveError as error:
            raise refusal(error) from None

    def _faulty(self, student: str, rules: Rules, found: Comparison, problem: Problem) -> Mark:
        both = Lockstep(self.reference, rules, _NAMES) if problem.kind != "players" else None
        moves = list(problem.moves or ())
        said = str(PysolveError(problem.message, problem.location, problem.hint))
        position = self.game.after(moves)
        example = Counterexample.after(moves, said, str(position))
        if both is None or found.renamed:
            # Positions cannot be paired, so the credit is for those before the first difference.
            before = sum(len(place.played()) < len(moves) for place in self.survey.places)
            share, detail = before / len(self.survey.places), "the game has another shape"
            parts = [part(self.assignment, name, False, share, detail) for name in self.assignment.weights]
            return Mark(student, parts, counterexample=example)
        mistakes = _mistakes(both, problem, position._place)
        return Mark(student, self._parts(both, problem), mistakes, counterexample=example)

    def _parts(self, both: Lockstep, problem: Problem) -> list[Part]:
        """A part without a fault of its own is paid for the share of positions that could be reached."""
        wrong: Counter[str] = Counter()
        reached = 0
        with suppress(Stopped):
            for ours, theirs in self._paired(both.right):
                reached += 1
                wrong.update(_wrong_parts(both, ours, theirs))
        if problem.kind in _PARTS or not wrong:
            wrong |= Counter([_PARTS.get(problem.kind, "moves")])
        total = len(self.survey.places)
        parts = []
        for name in self.assignment.weights:
            right = max(0, reached - wrong[name])
            detail = f"right in {right:,} of {total:,} positions"
            rules = self.assignment if wrong[name] else replace(self.assignment, partial=1)
            parts.append(part(rules, name, right == total, right / total, detail))
        return parts

    def _paired(self, rules: Rules) -> Iterator[tuple[Node, Node | RuleError]]:
        """The two nodes of each position of the reference that the same moves reach in the student's game."""
        twins: dict[State, State] = {self.reference.initial: rules.initial}
        level = [self.reference.initial]
        while level:
            below = []
            for state, theirs in zip(level, rules.nodes([twins[state] for state in level]), strict=True):
                ours = self.survey.nodes[state]
                assert not isinstance(ours, RuleError)
                yield ours, theirs
                results = {} if isinstance(theirs, RuleError) else dict(successors(theirs))
                for move, result in successors(ours):
                    if move in results and result in self.survey.nodes and result not in twins:
                        twins[result] = results[move]
                        below.append(result)
            level = below


def _wrong_parts(both: Lockstep, ours: Node, theirs: Node | RuleError) -> Sequence[str]:
    if isinstance(theirs, RuleError):
        return ["endings"] if isinstance(ours, End) else ["moves", "turns"]
    seated = both.seated(theirs)
    difference = both.difference(ours, seated)
    if difference and isinstance(ours, Turn) and isinstance(seated, Turn) and ours.player != seated.player:
        return ["turns", *["moves"] * (dict(ours.moves).keys() != dict(seated.moves).keys())]
    return [_PARTS[difference.kind]] if difference else []


def _mistakes(both: Lockstep, problem: Problem, place: Place) -> list[str]:
    """Only the first difference is named, as the later ones may follow from it."""
    if problem.kind in _PLAIN_MISTAKES:
        return [_PLAIN_MISTAKES[problem.kind]]
    if problem.kind not in _PARTS:
        return []
    pair = both.initial
    for move in place.played():
        pair = dict(successors(both.node(pair)))[move]
    ours, theirs = place.node(), both.seated(both.right.node(pair[1]))
    if isinstance(ours, End) and isinstance(theirs, End):
        wanted, given = both.payoffs(ours, both.left), both.payoffs(theirs, both.right)
        return ["wrong_winner" if sorted(wanted) == sorted(given) else "wrong_ending"]
    if isinstance(ours, End) or isinstance(theirs, End):
        return ["plays_on_after_end" if isinstance(ours, End) else "ends_too_early"]
    legal, allowed = ({move for move, _ in successors(node)} for node in (ours, theirs))
    return ["extra_move"] * bool(allowed - legal) + ["missing_move"] * bool(legal - allowed)
