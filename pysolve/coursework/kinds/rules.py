"""Rules are played beside the reference game, which stays in the grader's process."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property

from pysolve.analysis.comparing import Comparison, compare
from pysolve.analysis.lockstep import Lockstep
from pysolve.analysis.problems import Problem
from pysolve.analysis.survey import Survey
from pysolve.api.formats import SUFFIXES
from pysolve.api.loading import open_source
from pysolve.bridge.prolog_rules import PrologRules
from pysolve.coursework.assignment import RECORD, Assignment
from pysolve.coursework.confinement import Stopped
from pysolve.coursework.foreign_rules import HostedRules
from pysolve.coursework.kinds.main_file import mark_main_file
from pysolve.coursework.marks import Counterexample, Mark, Part, for_review, part
from pysolve.coursework.record import UNRECORDED, Play, RecordedRules, random_plays
from pysolve.coursework.renaming import Match, Renamed, as_named, match_moves
from pysolve.coursework.rule_differences import PARTS, in_words, mistakes_in, parts_tested, wrong_parts
from pysolve.coursework.runners import PrologRunner, Runner, refusal, running
from pysolve.coursework.submissions import Submission
from pysolve.model.definition import Setup
from pysolve.model.errors import PysolveError, RuleError
from pysolve.model.moves import Move
from pysolve.model.place import Place
from pysolve.model.rules import Node, Rules, State, successors

_NAMES = ("the reference", "your game")
_SIGN = r"^(initial(_state)? *\(|game |class )"
# What is tried for the Size of Porto's initial_state(Size, State), and on how many positions.
_SIZES = range(1, 11)
_OPENING = 2000
# A pairing that the names suggest is believed if this share of random plays agrees under it throughout.
_BORNE_OUT = 0.6


class _NeedsSize(Stopped):
    """Rules in the Porto convention leave their start to a configuration."""


class Judge:
    def __init__(self, assignment: Assignment) -> None:
        assert assignment.game is not None
        self.assignment = assignment
        self.recorded = assignment.game[1] == RECORD
        self.game = None if self.recorded else open_source(*assignment.game, assignment.setup)
        self.reference: Rules = self.game._session.rules if self.game else RecordedRules(assignment.game[0])
        survey = Survey(Place.start(self.reference), assignment.positions, assignment.seed)
        self.nodes: dict[State, Node] = {}
        for place, node in survey.visits():
            if isinstance(node, RuleError):
                raise node.reached_by(place.played())
            if place.state != UNRECORDED:
                self.nodes[place.state] = node
        self.move_names = list({move: None for node in self.nodes.values() for move, _ in successors(node)})

    @cached_property
    def plays(self) -> list[Play]:
        return random_plays(self.reference, self.assignment.seed)

    def judge(self, submission: Submission) -> Mark:
        languages = {*SUFFIXES.values(), "python"}
        return mark_main_file(self.assignment, submission, languages, _SIGN, "rules file", self._mark)

    def _mark(self, submission: Submission, main: str) -> Mark:
        try:
            return self._mark_from(submission, main, None)
        except _NeedsSize:
            start = self._configuration(submission, main)
        if start is None:
            reason = "no configuration that was tried makes its initial_state/2 start as the reference does"
            return for_review(self.assignment, submission.student, reason)
        mark = self._mark_from(submission, main, start)
        return replace(mark, remarks=[f"your game was started with {start}", *mark.remarks])

    def _configuration(self, submission: Submission, main: str) -> str | None:
        """The assignment's own if the rules take it, or else the one that gives the likest opening."""
        stated = str(self.assignment.setup.state)
        sizes = [value for value in self.assignment.setup.params.values() if type(value) is int]
        guesses = [*sizes, *_SIZES]
        for pair in [sizes[:2], sizes[1::-1]] * (len(sizes) > 1):
            guesses += ["{}-{}".format(*pair), "[{},{}]".format(*pair)]
        starts = [stated] * stated.startswith("initial_state(") + [f"initial_state({g})" for g in guesses]
        alike = {}
        for start in dict.fromkeys(starts):
            with suppress(Stopped), self._running(submission, main, start) as (_, rules):
                found = compare(self.reference, rules, _NAMES, _OPENING, by_shape=not self.recorded)
                if start == stated or found.problem is None:
                    return start
                alike[start] = len(found.problem.moves or ())
        best = [start for start in alike if alike[start] == max(alike.values()) > 0]
        return best[0] if len(best) == 1 else None

    @contextmanager
    def _running(
        self, submission: Submission, main: str, start: str | None
    ) -> Iterator[tuple[Runner, Rules]]:
        assignment = self.assignment
        with running(submission, main, assignment.limits) as runner:
            if not isinstance(runner, PrologRunner):
                description = runner.start("rules", assignment.sandbox, assignment.setup.params)
                yield runner, HostedRules(runner, description, self.move_names)
                return
            runner.admit(assignment.sandbox)
            try:
                rules = PrologRules(runner.source, Setup(state=start), worker=runner)
            except PysolveError as error:
                raise _NeedsSize() if "needs a configuration" in error.message else refusal(error) from None
            yield runner, rules

    def _mark_from(self, submission: Submission, main: str, start: str | None) -> Mark:
        with self._running(submission, main, start) as (runner, rules):
            remarks = runner.remarks()
            mark = self._compared(submission.student, rules)
        if isinstance(rules, PrologRules) and mark.counterexample:
            remarks += rules.warnings[:5]
        return replace(mark, remarks=remarks + mark.remarks)

    def _compared(self, student: str, rules: Rules) -> Mark:
        assignment, terms = self.assignment, (_NAMES, self.assignment.positions, self.assignment.seed)
        if len(rules.players) != len(self.reference.players):
            problem = compare(self.reference, rules, *terms).problem
            parts = [part(assignment, name, False, 0, "") for name in assignment.weights]
            return Mark(
                student, parts, counterexample=self._example([], [], str(problem and problem.message))
            )
        renamed = Renamed(self.reference, rules, as_named)
        if self.recorded:
            rules.traits = renamed.traits = replace(rules.traits, hidden=False)
        found = compare(
            self.reference, renamed if self.recorded else rules, *terms, by_shape=not self.recorded
        )
        if (found.renamed and not found.complete) or (found.problem and found.problem.kind == "moves"):
            shapes, match = found, match_moves(self.reference, self.plays, rules)
            renamed = Renamed(self.reference, rules, match.pairing)
            found = compare(self.reference, renamed, *terms, by_shape=False)
            if match.pairing is not as_named:
                found.notes.append(_matching(renamed))
            if found.problem and not _believed(match, shapes, found.problem, self.recorded):
                reason = "its moves have other names, and could not be matched to those of the reference"
                known = [f"the games do differ: {shapes.problem.message}"] if shapes.problem else []
                return replace(for_review(assignment, student, reason), remarks=known * shapes.renamed)
        if found.problem:
            return replace(self._faulty(student, renamed, found.problem), remarks=found.notes)
        positions = len(self.nodes) if self.recorded else found.positions
        which = "all" if found.complete and not self.recorded else "the"
        detail = f"right in {which} {positions:,} positions tried"
        return Mark(
            student, [part(assignment, n, True, 1, detail) for n in assignment.weights], remarks=found.notes
        )

    def _faulty(self, student: str, rules: Renamed, problem: Problem) -> Mark:
        """Only the first difference is named, as the later ones may follow from it."""
        both = Lockstep(self.reference, rules, _NAMES)
        moves, own_moves, state = list(problem.moves or ()), [], both.initial
        for move in moves:
            own_moves.append(rules.own_names(state[1])[move])
            state = dict(successors(both.node(state)))[move]
        said, mistakes = str(PysolveError(problem.message, problem.location, problem.hint)), []
        if problem.kind in PARTS:
            nodes = self.reference.node(state[0]), both.seated(rules.node(state[1]))
            mistakes = mistakes_in(both, problem.kind, *nodes)
            if problem.kind != "information":
                said = in_words(both, problem.kind, *nodes, rules.own_names(state[1])) + "."
        example = self._example(moves, own_moves, said)
        return Mark(student, self._parts(both, problem), mistakes, counterexample=example)

    def _example(self, moves: list[Move], own_moves: list[Move], said: str) -> Counterexample:
        """The play is in the student's names, so that it can be made in the student's game."""
        state = self.reference.initial
        for move in moves:
            state = dict(successors(self.reference.node(state)))[move]
        return Counterexample.after(own_moves, said, self.reference.show(state), self.reference.board(state))

    def _parts(self, both: Lockstep, problem: Problem) -> list[Part]:
        """A part without a fault of its own is paid for the share of its positions that could be reached."""
        cases = Counter(name for node in self.nodes.values() for name in parts_tested(node))
        right: Counter[str] = Counter()
        faulty = {PARTS[problem.kind]} if problem.kind in PARTS else set()
        with suppress(Stopped):
            for ours, theirs in self._paired(both.right):
                tested, wrong = set(parts_tested(ours)), set(wrong_parts(both, ours, theirs))
                right.update(tested - wrong)
                cases.update(wrong - tested)
                faulty |= wrong
        faulty = faulty or {"moves"}
        parts = []
        for name in self.assignment.weights:
            where = "positions where a game ends" if name == "endings" else "positions"
            detail = f"right in {right[name]:,} of {cases[name]:,} {where}"
            terms = self.assignment if name in faulty else replace(self.assignment, partial=1)
            whole = name not in faulty and right[name] == cases[name]
            parts.append(part(terms, name, whole, right[name] / (cases[name] or 1), detail))
        return parts

    def _paired(self, rules: Rules) -> Iterator[tuple[Node, Node | RuleError]]:
        """The two nodes of each position of the reference that the same moves reach in the student's game."""
        twins: dict[State, State] = {self.reference.initial: rules.initial}
        level = [self.reference.initial]
        while level:
            below = []
            for state, theirs in zip(level, rules.nodes([twins[state] for state in level]), strict=True):
                yield self.nodes[state], theirs
                results = {} if isinstance(theirs, RuleError) else dict(successors(theirs))
                for move, result in successors(self.nodes[state]):
                    if move in results and result in self.nodes and result not in twins:
                        twins[result] = results[move]
                        below.append(result)
            level = below


def _believed(match: Match, shapes: Comparison, problem: Problem, recorded: bool) -> bool:
    """Whether a difference under this pairing is the fault of the rules, and not of the pairing."""
    borne_out = match.evident and match.clean >= _BORNE_OUT
    if not shapes.renamed:
        return match.pairing is as_named or match.clean >= _BORNE_OUT or not recorded
    # The shapes show how long the best of all pairings holds.
    lasts = len(problem.moves or ()) >= shapes.alike or problem.kind == "information"
    if shapes.problem is None:
        return lasts and borne_out
    # Under the reference's names, a move that differs may just be wrong.
    if borne_out or (match.pairing is as_named and match.misfit < 1):
        return True
    # Under a poor pairing, the student may well handle the position rightly. The start needs no pairing.
    return lasts and (match.clean >= _BORNE_OUT or match.same_arguments or not problem.moves)


def _matching(rules: Renamed) -> str:
    try:
        pairs = [f"{own} is {move}" for move, own in rules.own_names(rules.initial).items() if own != move]
    except RuleError:
        pairs = []
    shown = [pair for pair in pairs if " is your " not in pair][:9]
    return "your moves have other names, and were matched by what they do" + (
        f": {', '.join(shown)}" if shown else ""
    )
