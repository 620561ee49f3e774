"""A search is run on many trees, and judged by its value, its move and the leaves that it reads."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import count, product
from typing import Any, NamedTuple

from pysolve.coursework.assignment import Assignment
from pysolve.coursework.confinement import Stopped
from pysolve.coursework.faulty_searches import Number
from pysolve.coursework.kinds.main_file import mark_main_file
from pysolve.coursework.marks import Counterexample, Mark, Part, clipped, part, scaled, with_slip
from pysolve.coursework.runners import PythonRunner, Runner, running
from pysolve.coursework.shrinking import shrink
from pysolve.coursework.submissions import Submission
from pysolve.coursework.suite import Suite, make_suite
from pysolve.coursework.trees import Case, Tree, child_path, tree_text
from pysolve.coursework.verdicts import (
    Answer,
    Key,
    all_leaves,
    key_for,
    leaf_findings,
    name_mistakes,
    same_value,
)

_GIVEN = (("move", 3), ("to_move", 2), ("leaf", 2))
_NO_MOVE = "missing"


class Judge:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        if assignment.game:
            # A game that does not suit is refused before anyone is graded.
            self.suite = make_suite(assignment)

    @cached_property
    def suite(self) -> Suite:
        return make_suite(self.assignment)

    @cached_property
    def _leaves(self) -> list[frozenset[str]]:
        return [all_leaves(key.case) for key in self.suite.keys]

    def judge(self, submission: Submission) -> Mark:
        sign = rf"(?i)^(def +)?{'_?'.join(self.assignment.algorithm)} *\("
        languages = ("prolog", "python")
        return mark_main_file(self.assignment, submission, languages, sign, ".pl or .py file", self._mark)

    def _mark(self, submission: Submission, main: str) -> Mark:
        with running(submission, main, self.assignment.limits) as runner:
            examinee = _Examinee(runner, self._start(runner))
            remarks = runner.remarks()
            mark = self._examine(submission.student, examinee)
        return replace(mark, remarks=remarks + mark.remarks)

    def _start(self, runner: Runner) -> str:
        """The name of the student's search."""
        assignment, limited = self.assignment, self.assignment.depth_limit
        if isinstance(runner, PythonRunner):
            return str(runner.start("search", assignment.sandbox, assignment.algorithm, 2 + limited)["entry"])
        chance = assignment.algorithm == "expectiminimax"
        given = [*_GIVEN, *[("chance", 4)] * chance, *[("estimate", 2)] * limited]
        runner.admit(assignment.sandbox, given)
        return runner.start(assignment.algorithm, 3 + limited, given)

    def _examine(self, student: str, examinee: "_Examinee") -> Mark:
        assignment, keys, replies, problem = self.assignment, self.suite.keys, [], None
        try:
            for key in keys:
                replies.append(examinee.reply(key.case))
        except Stopped as reason:
            problem = clipped(f"Stopped on {self._text(keys[len(replies)].case)}: {reason}")
        misnamed = examinee.name != assignment.algorithm
        # A helper that was taken for the search gives no answers at all.
        if misnamed and not any(isinstance(reply.value, float) for reply in replies):
            raise Stopped(f"it does not define {assignment.algorithm}, and {examinee.name} is no search")
        examinee.reading = self._reading(replies)
        evidence = [(key, examinee.reading.of(key.case, r)) for key, r in zip(keys, replies, strict=False)]
        failures = [key.failures(answer) for key, answer in evidence]
        mark = Mark(student, [self._part(name, failures) for name in assignment.weights], problem=problem)
        for name in assignment.weights:
            wrong = [pair for pair, failed in zip(evidence, failures, strict=True) if name in failed]
            if wrong:
                mark.mistakes = self._mistakes(evidence, examinee)
                mark.counterexample = self._shrunk(wrong, name, examinee)
                break
        most = assignment.unpruned * mark.max_score
        if self.suite.prunes and mark.score > most and self._never_prunes(replies):
            mark = scaled(mark, most / mark.score, f"a search that never prunes gets at most {most:g}")
        if examinee.reading.swapped:
            mark = with_slip(assignment, mark, "swapped_pair")
        if misnamed:
            mark = with_slip(assignment, mark, "misnamed_function")
            mark.remarks.append(f"{examinee.name} was graded in place of {assignment.algorithm}")
        return mark

    def _part(self, name: str, failures: list[list[str]]) -> Part:
        """A tree on which any search passes earns nothing."""
        keys = self.suite.keys
        passed = [name not in failed for failed in failures] + [False] * (len(keys) - len(failures))
        cases = passed
        if name == "leaves" and self.suite.prunes:
            cuts = [
                not k.case.shared and k.most != every for k, every in zip(keys, self._leaves, strict=True)
            ]
            cases = [right for right, cut in zip(passed, cuts, strict=True) if cut or not right] or passed
        detail = f"right on {sum(cases)} of {len(cases)} trees" + " that test pruning" * (cases != passed)
        return part(self.assignment, name, all(passed), sum(cases) / len(cases), detail)

    def _never_prunes(self, replies: list[Answer]) -> bool:
        return all(
            key.case.shared or reply.read == every
            for key, reply, every in zip(self.suite.keys, replies, self._leaves, strict=False)
        )

    def _reading(self, replies: list[Answer]) -> "_Reading":
        """The one under which most values are right. It must be kept to on every tree."""
        views = {None: (False, True), "max": (False,), "mover": (True,)}[self.assignment.value_for]
        pairs = list(zip(self.suite.keys, replies, strict=False))

        def merit(reading: _Reading) -> int:
            right = sum(same_value(reading.of(key.case, reply).value, key.value) for key, reply in pairs)
            # A move's number is now and then the value by luck.
            return right if 3 * right > len(pairs) or not reading.swapped else -1

        return max((_Reading(*each) for each in product((False, True), views)), key=merit)

    def _mistakes(self, evidence: list[tuple[Key, Answer]], examinee: "_Examinee") -> list[str]:
        answered = [
            (key, replace(answer, move=examinee.moves_to.get(answer.move, answer.move)))
            for key, answer in evidence
            if not answer.error
        ]
        if 2 * len(answered) < len(self.suite.keys):
            return []
        names = ["value_only"] * all(answer.move == _NO_MOVE for _, answer in answered)
        if names:
            answered = [(key, replace(answer, move=None)) for key, answer in answered]
        names += ["state_for_move"] * all(a.move in examinee.moves_to for _, a in evidence if not a.error)
        if not any(key.failures(answer) for key, answer in answered):
            return names
        # A faulty search may have been given the wrong point of view.
        turned = [(key, _seen(key.case, answer, True)) for key, answer in answered]
        for most, answers in ((1, answered), (1, turned), (2, answered)):
            if found := name_mistakes(
                answers, self.suite.faults, self.suite.prunes, self.assignment.cutoff, most
            ):
                return names + found
        return names

    def _shrunk(self, wrong: list[tuple[Key, Answer]], name: str, examinee: "_Examinee") -> Counterexample:
        key, answer = wrong[0]

        def still_fails(case: Case) -> bool:
            nonlocal key, answer
            new_key = key_for(case, self.suite.prunes, self.assignment.cutoff)
            new_answer = examinee.reading.of(case, examinee.reply(case))
            if name not in new_key.failures(new_answer):
                return False
            key, answer = new_key, new_answer
            return True

        with suppress(Stopped):
            shrink(key.case, still_fails)
        sign = -1 if examinee.reading.for_mover and key.case.tree.player == "min" else 1
        misread = "leaves" in key.failures(answer) and not answer.error
        missed, extra = key.wrong_leaves(answer.read) if misread else ([], [])
        findings = "; ".join([*_findings(key, answer, sign), *leaf_findings(missed, extra)])
        return Counterexample(
            clipped(f"On {self._text(key.case)}: {findings}."),
            tree=tree_text(key.case.tree, estimates=self.assignment.depth_limit),
            depth=key.case.depth,
            cutoff=self.assignment.cutoff,
            algorithm="alphabeta" if self.suite.prunes else "minimax",
            missed=missed,
            extra=extra,
        )

    def _text(self, case: Case) -> str:
        text = f"the tree {tree_text(case.tree, estimates=self.assignment.depth_limit)}"
        text += f" to depth {case.depth}" if case.depth else ""
        return text + ", in which equal subtrees are one position" * case.shared


class _Reading(NamedTuple):
    """How to take a student's pair. Negamax gives the value for the player to move."""

    swapped: bool = False
    for_mover: bool = False

    def of(self, case: Case, reply: Answer) -> Answer:
        """The answer with the move as a number, and the value in max's view."""
        if reply.error:
            return reply
        move, value = str(reply.move), reply.value
        if self.swapped:
            move, value = f"{value:g}" if isinstance(value, float) else str(value), _as_number(move)
        number = int(move) if move.isdecimal() and len(move) < 9 else move
        return _seen(case, Answer(value, number, reply.read), self.for_mover)


def _as_number(text: str) -> float | str:
    try:
        return float(Fraction(text.replace("r", "/")) if re.fullmatch(r"-?\d+[r/][1-9]\d*", text) else text)
    except (ValueError, OverflowError):
        return text


class _Examinee:
    """No state's name is used in two trees, so a table that the student keeps stays true."""

    def __init__(self, runner: Runner, name: str) -> None:
        self._runner, self.name = runner, name
        self.reading = _Reading()
        self._numbers = count(1)
        # For each state below a root, the move that leads to it.
        self.moves_to: dict[int | str | None, int] = {}

    def reply(self, case: Case) -> Answer:
        nodes: list[list[Any]] = []
        paths: dict[str, str] = {}
        met: dict[Tree, str] = {}

        def plant(tree: Tree, path: str) -> str:
            if case.shared and tree.children and tree in met:
                return met[tree]
            state = f"s{next(self._numbers)}"
            paths[state] = path
            if case.shared:
                met[tree] = state
            moves: list[list[Any]] = []
            nodes.append([state, tree.player, tree.value, moves])
            for number, child in enumerate(tree.children, 1):
                odds = tree.odds[number - 1] if tree.odds else None
                moves.append([number, odds, plant(child, child_path(path, number))])
            return state

        plant(case.tree, "")
        self.moves_to |= {state: number for number, _, state in nodes[0][3]}
        reply = self._runner.ask("search", nodes, case.depth)
        read = frozenset(paths[state] for state in reply["read"])
        if "error" in reply:
            return Answer(None, None, read, clipped(reply["error"]))
        move, value = _NO_MOVE if reply["move"] is None else str(reply["move"]), reply["value"]
        return Answer(value if isinstance(value, float) else str(value), move, read)


def _seen(case: Case, answer: Answer, for_mover: bool) -> Answer:
    """The answer with its value turned to max's view."""
    if for_mover and case.tree.player == "min" and isinstance(answer.value, float):
        return replace(answer, value=-answer.value)
    return answer


def _findings(key: Key, answer: Answer, sign: int) -> Iterator[str]:
    if answer.error:
        yield answer.error
        return
    failures = key.failures(answer)
    if "value" in failures:
        given = f"{sign * answer.value + 0:.7g}" if isinstance(answer.value, float) else answer.value
        unevaluated = ", which is not a number" * isinstance(answer.value, str)
        whose = " for min" * (sign < 0)
        yield f"the value{whose} is {_shown(sign * key.value)}, but yours is {given}{unevaluated}"
    if "move" in failures:
        yield f"the best move is {' or '.join(map(str, sorted(key.moves)))}, but yours is {answer.move}"


def _shown(value: Number) -> str:
    return (
        f"{value} = {float(value):.7g}"
        if isinstance(value, Fraction) and value.denominator > 1
        else str(value)
    )
