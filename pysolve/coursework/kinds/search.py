"""A search is run on many trees, and judged by its value, its move and the leaves that it reads."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import count
from typing import Any

from pysolve.coursework.assignment import Assignment
from pysolve.coursework.confinement import Stopped
from pysolve.coursework.faulty_searches import Number
from pysolve.coursework.kinds.main_file import main_file
from pysolve.coursework.marks import Counterexample, Mark, clipped, part
from pysolve.coursework.runners import PythonRunner, Runner, running
from pysolve.coursework.shrinking import shrink
from pysolve.coursework.submissions import Submission
from pysolve.coursework.suite import Suite, make_suite
from pysolve.coursework.trees import Case, Tree, child_path, tree_text
from pysolve.coursework.verdicts import Answer, Key, key_for, name_mistakes, same_value

_GIVEN = (("move", 3), ("to_move", 2), ("leaf", 2))


class Judge:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment

    @cached_property
    def suite(self) -> Suite:
        return make_suite(self.assignment)

    def judge(self, submission: Submission) -> Mark:
        assignment, name = self.assignment, self.assignment.algorithm
        sign = rf"^(def +)?{name} *\("
        main, remarks = main_file(assignment, submission, ("prolog", "python"), sign, ".pl or .py file")
        with running(submission, main, assignment.limits) as runner:
            self._start(runner)
            remarks += runner.remarks()
            mark = self._examine(submission.student, _Examinee(runner, name))
        return replace(mark, remarks=list(map(clipped, remarks)))

    def _start(self, runner: Runner) -> None:
        assignment, limited = self.assignment, self.assignment.depth_limit
        if isinstance(runner, PythonRunner):
            runner.start("search", assignment.sandbox, assignment.algorithm)
            return
        chance = assignment.algorithm == "expectiminimax"
        given = [*_GIVEN, *[("chance", 4)] * chance, *[("estimate", 2)] * limited]
        runner.admit(assignment.sandbox, given)
        runner.start(assignment.algorithm, 3 + limited, given)

    def _examine(self, student: str, examinee: "_Examinee") -> Mark:
        keys, answers, problem = self.suite.keys, [], None
        try:
            for key in keys:
                answers.append(examinee.answer(key.case))
        except Stopped as reason:
            problem = clipped(f"Stopped on {self._text(keys[len(answers)].case)}: {reason}")
        for_mover = self._speaks_for_mover(list(zip(keys, answers, strict=False)))
        evidence = [(key, _seen(key.case, a, for_mover)) for key, a in zip(keys, answers, strict=False)]
        failures = [key.failures(answer) for key, answer in evidence]
        parts = []
        for name in self.assignment.weights:
            right = sum(name not in failed for failed in failures)
            detail = f"right on {right} of {len(keys)} trees"
            parts.append(part(self.assignment, name, right == len(keys), right / len(keys), detail))
        mark = Mark(student, parts, problem=problem)
        for name in self.assignment.weights:
            wrong = [pair for pair, failed in zip(evidence, failures, strict=True) if name in failed]
            if wrong:
                mark.mistakes = self._mistakes(evidence, examinee)
                mark.counterexample = self._shrunk(wrong, name, examinee, for_mover)
                break
        return mark

    def _speaks_for_mover(self, evidence: list[tuple[Key, Answer]]) -> bool:
        """Negamax gives the value for the player to move. Either view will do, if it is kept to."""
        if self.assignment.value_for:
            return self.assignment.value_for == "mover"
        for_max, for_mover = (
            sum(same_value(_seen(key.case, answer, view).value, key.value) for key, answer in evidence)
            for view in (False, True)
        )
        return for_mover > for_max

    def _mistakes(self, evidence: list[tuple[Key, Answer]], examinee: "_Examinee") -> list[str]:
        answered = [
            (key, replace(answer, move=examinee.moves_to.get(answer.move, answer.move)))
            for key, answer in evidence
            if not answer.error
        ]
        if 2 * len(answered) < len(self.suite.keys):
            return []
        names = ["state_for_move"] * all(a.move in examinee.moves_to for _, a in evidence if not a.error)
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

    def _shrunk(
        self, wrong: list[tuple[Key, Answer]], name: str, examinee: "_Examinee", for_mover: bool
    ) -> Counterexample:
        key, answer = wrong[0]

        def still_fails(case: Case) -> bool:
            nonlocal key, answer
            new_key = key_for(case, self.suite.prunes, self.assignment.cutoff)
            new_answer = _seen(case, examinee.answer(case), for_mover)
            if name not in new_key.failures(new_answer):
                return False
            key, answer = new_key, new_answer
            return True

        with suppress(Stopped):
            shrink(key.case, still_fails)
        findings = "; ".join(_findings(key, answer, -1 if for_mover and key.case.tree.player == "min" else 1))
        return Counterexample(
            clipped(f"On {self._text(key.case)}: {findings}."),
            tree=tree_text(key.case.tree, estimates=self.assignment.depth_limit),
            depth=key.case.depth,
            cutoff=self.assignment.cutoff,
            algorithm="alphabeta" if self.suite.prunes else "minimax",
        )

    def _text(self, case: Case) -> str:
        text = f"the tree {tree_text(case.tree, estimates=self.assignment.depth_limit)}"
        text += f" to depth {case.depth}" if case.depth else ""
        return text + ", in which equal subtrees are one position" * case.shared


class _Examinee:
    """No state's name is used in two trees, so a table that the student keeps stays true."""

    def __init__(self, runner: Runner, name: str) -> None:
        self._runner, self._name = runner, name
        self._numbers = count(1)
        # For each state below a root, the move that leads to it.
        self.moves_to: dict[int | str | None, int] = {}

    def answer(self, case: Case) -> Answer:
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
        reply = self._runner.ask("search", self._name, nodes, case.depth)
        read = frozenset(paths[state] for state in reply["read"])
        if "error" in reply:
            return Answer(None, None, read, clipped(reply["error"]))
        move, value = str(reply["move"]), reply["value"]
        number = int(move) if move.isdecimal() and len(move) < 9 else move
        return Answer(value if isinstance(value, float) else str(value), number, read)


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
    if "leaves" in failures:
        yield from key.leaf_findings(answer.read)


def _shown(value: Number) -> str:
    return (
        f"{value} = {float(value):.7g}"
        if isinstance(value, Fraction) and value.denominator > 1
        else str(value)
    )
