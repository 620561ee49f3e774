"""The roster with the marks in it, as its platform imports them."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

from pysolve.coursework.assignment import Assignment
from pysolve.coursework.names import as_text_cell, words
from pysolve.coursework.roster import CANVAS, MOODLE, Roster
from pysolve.coursework.sheets import Row
from pysolve.coursework.standing import Standing
from pysolve.host.files import replacing
from pysolve.model.errors import InputError, did_you_mean

UPLOAD = "upload.csv"
# What Canvas, Blackboard and Moodle's grade book put round the title of a column.
_DECORATION = re.compile(r" \(\d+\)$| *\[[^\]]*\] *\|\d+$| *\|\d+$|^Assignment: | \(Real\)$")
_POINTS = re.compile(r"\[Total Pts: (?:up to )?([\d.,]+)")
_NUMBER = r"\d+(?:[.,]\d+)?"


class Upload:
    """Made before any grading, so that a column that is not there is reported at once."""

    def __init__(self, roster: Roster, assignment: Assignment) -> None:
        self._roster, self._sheet = roster, roster.sheet
        self._most = sum(assignment.weights.values())
        self._header = list(self._sheet.header.written) if self._sheet.header else []
        self._width = max(len(self._header), *(len(row.cells) for row in self._sheet.rows))
        self._column = self._find(assignment)
        self._title = assignment.title
        self.notes = []
        if self._column is None and any(map(_DECORATION.search, self._header)):
            self.notes.append(
                f"{UPLOAD} has a new column, {self._title}; to fill one of the roster's, set upload_column"
            )
        scales = {self._scale(row) for row in self._sheet.rows if row.line in roster.lines} - {self._most}
        self.notes += [f"{UPLOAD} is out of {scale:g}, as the roster's column is" for scale in sorted(scales)]

    def write(self, results: Iterable[Standing], folder: Path) -> None:
        by_id = {result.id: result for result in results}
        column = self._width if self._column is None else self._column
        # Canvas takes semicolons for a sign of decimal commas. The others want commas between cells.
        european = self._roster.platform == CANVAS and self._sheet.separator == ";"

        def number(value: float) -> str:
            return f"{value:.2f}".rstrip("0").rstrip(".").replace(".", "," if european else ".")

        def padded(cells: list[str]) -> list[str]:
            return (cells[: self._width] + [""] * (self._width + 1))[: max(self._width, column + 1)]

        table = [padded(self._header)] if self._header else []
        if table and self._column is None:
            table[0][column] = self._title
        for row in self._sheet.rows:
            table.append(cells := padded(row.written))
            student = self._roster.lines.get(row.line)
            result = by_id.get(student.id) if student else None
            if _is_points_row(row):
                cells[column] = cells[column] or number(self._most)
            # A download may hold only part of a class, so missing work replaces no mark.
            elif (
                result and result.graded and not (result.status == "missing" and row[self._column].strip("-"))
            ):
                cells[column] = number(result.score * self._scale(row) / self._most)
        with replacing(folder / UPLOAD) as file:
            file.write("\ufeff")
            csv.writer(file, delimiter=";" if european else ",").writerows(map(_as_text, table))

    def _find(self, assignment: Assignment) -> int | None:
        wanted = assignment.policy.upload_column
        if not wanted and self._roster.platform == MOODLE and "grade" in self._sheet.headings:
            return self._sheet.column("grade")
        if wanted in self._header:
            return self._header.index(wanted)
        titles = [_DECORATION.sub("", heading.strip()) for heading in self._header]
        fits = [
            index for index, title in enumerate(titles) if words(title) == words(wanted or assignment.title)
        ]
        if len(fits) > 1 or (wanted and not fits):
            message = (
                f"this roster has {'several columns' if fits else 'no column'} {wanted or assignment.title}"
            )
            hint = None if fits else did_you_mean(wanted or "", titles)
            raise InputError(message, self._sheet.source.at(), hint or "give upload_column its whole heading")
        return fits[0] if fits else None

    def _scale(self, row: Row) -> float:
        """What the platform's column is out of."""
        if self._column is None:
            return self._most
        stated = [*_POINTS.findall(self._header[self._column]), row[self._sheet.column("maximumgrade")]]
        stated += [each[self._column] for each in self._sheet.rows[:3] if _is_points_row(each)]
        stated = [re.sub(r",(?=\d{3}\b)", "", text) for text in stated]
        numbers = (float(text.replace(",", ".")) for text in stated if re.fullmatch(_NUMBER, text))
        return next(filter(None, numbers), self._most)


def _is_points_row(row: Row) -> bool:
    return row[0].casefold() == "points possible"


def _as_text(cells: list[str]) -> list[str]:
    """Moodle writes a dash for no value, and neither that nor a number is a formula."""
    return [cell if re.fullmatch(rf"-|-?{_NUMBER}", cell) else as_text_cell(cell) for cell in cells]
