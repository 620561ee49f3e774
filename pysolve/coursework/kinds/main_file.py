"""Which of a student's files is the answer."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from pysolve.coursework.assignment import Assignment
from pysolve.coursework.confinement import Stopped
from pysolve.coursework.submissions import Submission, language_of


def main_file(
    assignment: Assignment, submission: Submission, languages: Collection[str], sign: str, wanted: str
) -> tuple[str, list[str]]:
    """The file, and a remark if another would have done. `sign` is a pattern that an answer holds."""
    files = submission.files
    names = [name for name in files if language_of(name) in languages]
    if not names:
        found = ", ".join([*files, *submission.others][:5])
        raise Stopped(f"it holds no {wanted}" + (f", only {found}" if found else ""))

    def loaders(name: str) -> list[str]:
        stem = re.escape(PurePosixPath(name).stem)
        loading = re.compile(rf"^(:-(?!\s*module\()[^.]*|import |from )\b{stem}\b", re.MULTILINE)
        return [other for other in names if other != name and loading.search(files[other])]

    def merit(name: str) -> tuple[bool, ...]:
        asked_for = PurePosixPath(name).stem.lower() == PurePosixPath(assignment.file or "").stem.lower()
        return asked_for, re.search(sign, files[name], re.MULTILINE) is not None, not loaders(name)

    merits = {name: merit(name) for name in sorted(names, key=lambda name: (name.count("/"), name))}
    best = [name for name in merits if merits[name] == max(merits.values())]
    # A file that is loaded by another may need what that one loads beside it.
    if not merits[best[0]][0] and language_of(best[0]) == "prolog":
        best = (loaders(best[0])[:1] or best[:1]) + best[1:]
    return best[0], [f"{best[0]} was graded, and not {', '.join(best[1:6])}"] if best[1:] else []
