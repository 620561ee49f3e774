"""Each result is put on disk as it finishes, so that an interrupted run can go on where it stopped."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pysolve import __version__
from pysolve.coursework.assignment import Assignment
from pysolve.coursework.marks import Mark
from pysolve.coursework.pages import make_folder
from pysolve.coursework.submissions import Submission
from pysolve.host.files import write_whole

_VERSION = 1


class Journal:
    """A result is found again only for the same files under the same assignment."""

    def __init__(self, folder: Path, assignment: Assignment) -> None:
        self._folder = make_folder(folder / ".unfinished")
        self._terms = _digest(repr((_VERSION, __version__, replace(assignment, roster=None))))

    def find(self, submission: Submission) -> Mark | None:
        try:
            return Mark.from_json(json.loads(self._file(submission).read_text(encoding="utf-8"))["result"])
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def keep(self, submission: Submission, mark: Mark) -> None:
        write_whole(self._file(submission), json.dumps({"version": _VERSION, "result": mark.to_json()}))

    def discard(self) -> None:
        """After a whole run. The next one grades afresh, in case a file that the game loads has changed."""
        with suppress(OSError):
            for file in self._folder.glob("*.json"):
                file.unlink()
            self._folder.rmdir()

    def _file(self, submission: Submission) -> Path:
        return self._folder / f"{_digest(self._terms + repr(submission))}.json"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
