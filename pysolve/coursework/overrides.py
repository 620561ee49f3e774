"""What the lecturer has decided by hand. The file is only ever read, so it outlasts any regrading."""

import re
from dataclasses import dataclass
from pathlib import Path

from pysolve.coursework.sheets import Row, Sheet, read_sheet
from pysolve.model.errors import InputError, Location, did_you_mean

OVERRIDES = "overrides.csv"
_WHO, _SCORE = ("student", "id"), ("score", "mark", "grade")
_KNOWN = (*_WHO, *_SCORE, "late", "submission", "comment", "name")
_ANSWERS = {"": None, "yes": True, "true": True, "no": False, "false": False}


@dataclass(frozen=True)
class Override:
    student: str
    place: Location
    score: float | None = None
    late: bool | None = None
    # The work that is this student's, whatever its name says.
    submission: str = ""
    comment: str = ""


def read_overrides(path: Path, most: float) -> list[Override]:
    sheet = read_sheet(path, set(_KNOWN), "a file of overrides")
    who = sheet.column(*_WHO)
    if sheet.header is None or who is None:
        hint = "its first row is student,score,late,submission,comment"
        raise InputError("these overrides have no column student", sheet.source.at(), hint)
    for heading in sheet.headings:
        if heading and heading not in _KNOWN:
            hint = (
                did_you_mean(heading, _KNOWN) or "the columns are student, score, late, submission, comment"
            )
            raise InputError(f"overrides have no column {heading}", sheet.source.at(sheet.header.line), hint)
    return [_override(sheet, row, row[who], most) for row in sheet.rows]


def _override(sheet: Sheet, row: Row, student: str, most: float) -> Override:
    place = sheet.source.at(row.line)
    if len(row.cells) > len(sheet.headings):
        hint = 'put text with a comma in quotes, and write a score as 7.5 or "7,5"'
        raise InputError("this row has more cells than there are headings", place, hint)
    if not student:
        raise InputError("this row names no student", place)
    text, late = row[sheet.column(*_SCORE)], row[sheet.column("late")].casefold()
    score = float(text.replace(",", ".")) if re.fullmatch(r"\d{1,9}([.,]\d+)?|[.,]\d+", text) else None
    if text and (score is None or score > most):
        raise InputError(f"the score must be a number from 0 to {most:g}, not {text}", place)
    if late not in _ANSWERS:
        raise InputError(f"late must be yes or no, not {late}", place)
    submission, comment = row[sheet.column("submission")], row[sheet.column("comment")]
    return Override(student, place, score, _ANSWERS[late], submission, comment)
