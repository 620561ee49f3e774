"""Which of a student's files is the answer."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache
from pathlib import PurePosixPath

from pysolve.coursework.assignment import Assignment
from pysolve.coursework.confinement import Stopped
from pysolve.coursework.marks import Mark, clipped
from pysolve.coursework.submissions import Submission, language_of
from pysolve.model.files import bundled
from pysolve.model.source import read_source

_STARTER = re.compile(r"(?i)starter|skeleton|template|stub")


def mark_main_file(
    assignment: Assignment,
    submission: Submission,
    languages: Collection[str],
    sign: str,
    wanted: str,
    mark_file: Callable[[Submission, str], Mark],
) -> Mark:
    """The mark of the answer, with a remark if another file would have done. An answer holds `sign`."""
    names = [name for name in submission.files if language_of(name) in languages]
    if not names:
        raise holds_no(wanted, submission)
    starters = {*map(_words, assignment.starters), *_bundled_starters()}
    untouched = [name for name in names if _words(submission.files[name]) in starters]
    best = _likeliest(assignment.file, submission, names, untouched, sign)
    # A starter that we were not shown may be untouched, or may be where the work was done. Marks tell.
    rivals = [name for name in best[1:] if bool(_STARTER.search(name)) != bool(_STARTER.search(best[0]))]
    marks, reasons = {}, []
    for name in [best[0], *rivals[:1]]:
        try:
            marks[name] = mark_file(submission, name)
        except Stopped as reason:
            reasons.append(reason)
    if not marks:
        raise reasons[0]
    main = max(marks, key=lambda name: marks[name].score)
    passed_over = [name for name in best if name != main][:5]
    remarks = [f"{main} was graded, and not {', '.join(passed_over)}"] * bool(passed_over)
    remarks += [f"{main} is the starter file, unchanged"] * (names == untouched)
    return replace(marks[main], remarks=list(map(clipped, remarks + marks[main].remarks)))


def likeliest_file(submission: Submission, languages: Collection[str], sign: str) -> str | None:
    """The answer, where there is no assignment to try the files on."""
    names = [name for name in submission.files if language_of(name) in languages]
    untouched = [name for name in names if _words(submission.files[name]) in _bundled_starters()]
    return _likeliest(None, submission, names, untouched, sign)[0] if names else None


def holds_no(wanted: str, submission: Submission) -> Stopped:
    found = ", ".join([*submission.files, *submission.others][:5])
    return Stopped(f"it holds no {wanted}" + (f", only {found}" if found else ""))


def _likeliest(
    file: str | None, submission: Submission, names: list[str], untouched: list[str], sign: str
) -> list[str]:
    files = submission.files

    def loaders(name: str) -> list[str]:
        stem = re.escape(PurePosixPath(name).stem)
        loading = re.compile(rf"^(:-(?!\s*module\()[^.]*|import |from )\b{stem}\b", re.MULTILINE)
        return [other for other in names if other != name and loading.search(files[other])]

    def merit(name: str) -> tuple[bool, ...]:
        asked_for = PurePosixPath(name).stem.lower() == PurePosixPath(file or "").stem.lower()
        answers = re.search(sign, files[name], re.MULTILINE) is not None
        return name not in untouched, asked_for, answers, not loaders(name)

    merits = {name: merit(name) for name in sorted(names, key=lambda name: (name.count("/"), name))}
    best = [name for name in merits if merits[name] == max(merits.values())]
    # A file that is loaded by another may need what that one loads beside it.
    if not merits[best[0]][1] and language_of(best[0]) == "prolog":
        return (loaders(best[0])[:1] or best[:1]) + best[1:]
    return best


def _words(text: str) -> str:
    return " ".join(text.split())


@cache
def _bundled_starters() -> set[str]:
    return {_words(read_source(path).text) for path in bundled("examples").glob("assignments/*/starter.*")}
