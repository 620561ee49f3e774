"""From an assignment and what was handed in to a grade book."""

import math
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from pysolve.api.parallel import run_tasks
from pysolve.coursework.assignment import Assignment, read_assignment
from pysolve.coursework.confinement import KILLED, Stopped, require_confinement
from pysolve.coursework.exercise_index import Index, read_index
from pysolve.coursework.gradebook import Grades, write_class, write_gradescope, write_student
from pysolve.coursework.journal import Journal
from pysolve.coursework.marks import Mark, no_marks
from pysolve.coursework.names import file_names
from pysolve.coursework.pages import make_folder
from pysolve.coursework.prolog_diagnoses import with_cause
from pysolve.coursework.roster import Directory, Student, read_roster
from pysolve.coursework.submissions import Submission, read_submissions
from pysolve.model.errors import EngineError, InputError, PysolveError
from pysolve.model.limits import DEFAULT_TIMEOUT, budget, default_memory, limited
from pysolve.model.source import Source

PathLike = str | os.PathLike[str]

# A worker grades many submissions, and keeps the suite or the solved game between them.
_judges: dict[str, Any] = {}


def grade(
    assignment: PathLike,
    submissions: PathLike,
    *,
    output: PathLike | None = None,
    roster: PathLike | None = None,
    single: bool = False,
    gradescope: PathLike | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> Grades:
    """Grade a folder, an archive or one file. Keywords mirror the command's options.

    `timeout` and `memory` limit each submission. With `output`, an interrupted run can be resumed.
    """
    task = read_assignment(Path(assignment), timeout, memory)
    roster = task.roster if roster is None else Path(roster)
    folder = None if output is None else Path(output)
    if folder and folder.resolve() == Path(submissions).resolve():
        raise InputError("the results cannot go in the folder of submissions itself")
    ours = [Path(path) for path in (assignment, roster, folder, gradescope) if path is not None]
    handed_in = read_submissions(Path(submissions), single=single or gradescope is not None, skip=ours)
    if roster:
        students = read_roster(roster)
    else:
        students = list(read_index(task.exercises).trees) if task.exercises else []
    with limited(math.inf, default_memory()):
        _check(task)
        whole_class = Path(submissions).is_dir() or len(handed_in) > 1
        book = _Book(task, handed_in, students, whole_class and not (single or gradescope), folder)
        try:
            book.fill(jobs, cluster)
        except BaseException:
            book.rescue()
            raise
    grades = book.close()
    if gradescope is not None:
        (mark,) = grades
        if not mark.graded:
            raise EngineError(mark.problem or "")
        write_gradescope(mark, make_folder(Path(gradescope).parent) / Path(gradescope).name)
    return grades


def grade_one(work: tuple[Assignment, Submission]) -> Mark:
    """Whatever the submission does ends in a mark. An error is the grader's, or the assignment's."""
    assignment, submission = work
    if (terms := repr(assignment)) not in _judges:
        _judges.clear()
        _judges[terms] = _judge(assignment)
    judge = _judges[terms]

    def mark_of(submission: Submission) -> Mark:
        try:
            if submission.problem:
                raise Stopped(submission.problem)
            mark: Mark = judge.judge(submission)
        except Stopped as reason:
            return no_marks(assignment, submission.student, f"No marks, as {reason}")
        return mark

    mark = mark_of(submission)
    # A machine that is short of memory may kill any process.
    if KILLED in (mark.problem or ""):
        mark = mark_of(submission)
    return with_cause(mark, submission, mark_of) if assignment.game else mark


def _judge(assignment: Assignment) -> Any:
    return import_module(f"pysolve.coursework.kinds.{assignment.kind}").Judge(assignment)


def _check(assignment: Assignment) -> None:
    """A fault in the reference game is reported once, before any student is blamed for it."""
    if assignment.kind != "trace":
        require_confinement()
    with limited(DEFAULT_TIMEOUT):
        _judge(assignment)


def _work(assignment: Assignment, submissions: Sequence[Submission]) -> list[tuple[Assignment, Submission]]:
    """A trace is sent to its worker with that student's tree alone, and not with the whole class's."""
    if assignment.exercises is None:
        return [(assignment, submission) for submission in submissions]
    index = read_index(assignment.exercises)
    directory, work = Directory(index.trees), []
    for submission in submissions:
        student = directory.find(submission.student)
        own = Index(index.settings, {student: index.trees[student]} if student else {})
        source = Source(assignment.exercises.name, own.text())
        work.append((replace(assignment, exercises=source), submission))
    return work


class _Book:
    def __init__(
        self,
        assignment: Assignment,
        submissions: Sequence[Submission],
        students: Sequence[Student],
        whole_class: bool,
        folder: Path | None,
    ) -> None:
        self.assignment, self.submissions, self.folder = assignment, submissions, folder
        self.journal = Journal(folder, assignment) if folder else None
        directory = Directory(students)
        self.owners = {each.student: directory.find(each.student) for each in submissions}
        counts = Counter(self.owners.values())
        self.notes = [
            f"{name} matches no one student" for name, who in self.owners.items() if students and not who
        ]
        self.notes += [
            f"{who.id} has {count} submissions" for who, count in counts.items() if who and count > 1
        ]
        self.absent = [
            who for who in students if whole_class and who not in counts and who.id not in self.owners
        ]
        self.owners |= {who.id: who for who in self.absent}
        self.stems = dict(zip(self.owners, file_names(list(self.owners)), strict=True))
        self.marks: dict[str, Mark] = {}

    def fill(self, jobs: int | None, cluster: str | None) -> None:
        waiting = []
        for submission in self.submissions:
            if mark := self.journal and self.journal.find(submission):
                self._enter(mark)
            else:
                waiting.append(submission)
        if self.marks:
            budget().watcher.note(f"results kept from an unfinished run: {len(self.marks):,}")
        work = _work(self.assignment, waiting)
        with run_tasks(grade_one, work, unit="submissions", jobs=jobs, cluster=cluster) as finished:
            for index, outcome in finished:
                if isinstance(outcome, PysolveError):
                    reason = "; ".join(filter(None, ["Not graded: " + outcome.message, outcome.hint]))
                    outcome = replace(no_marks(self.assignment, waiting[index].student, reason), graded=False)
                elif self.journal:
                    self.journal.keep(waiting[index], outcome)
                self._enter(outcome)
        for student in self.absent:
            self._enter(no_marks(self.assignment, student.id, "No marks, as nothing was handed in"))

    def rescue(self) -> None:
        """Leave what has finished where the lecturer will see it, and any whole grade book as it was."""
        if not self.marks:
            return
        grades = self._grades()
        if self.folder is None:
            budget().watcher.note(f"these had finished; with -o FOLDER a run can be resumed\n{grades}")
            return
        if not (self.folder / "grades.csv").exists():
            write_class(grades, self.folder, self.stems)
        budget().watcher.note(f"{len(grades):,} finished, and kept in {self.folder}; run again to go on")

    def close(self) -> Grades:
        grades = self._grades()
        if self.folder and self.journal:
            write_class(grades, self.folder, self.stems)
            if all(mark.graded for mark in grades):
                self.journal.discard()
        return grades

    def _grades(self) -> Grades:
        marks = [self.marks[student] for student in self.owners if student in self.marks]
        return Grades(self.assignment.title, marks, self.folder, self.notes)

    def _enter(self, mark: Mark) -> None:
        if owner := self.owners[mark.student]:
            mark = replace(mark, id=owner.id, name=owner.name)
        self.marks[mark.student] = mark
        if self.folder:
            write_student(mark, self.assignment.title, self.folder, self.stems[mark.student])
