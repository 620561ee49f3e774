"""Tables as spreadsheets and learning platforms export them."""

import csv
import io
import re
import unicodedata
from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path

from pysolve.coursework.names import words
from pysolve.model.errors import InputError
from pysolve.model.source import Source, read_source

_HEADER_WITHIN = 20
_ZIP, _OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Row:
    """`cells` have their spaces tidied, and `written` are as in the file."""

    line: int
    cells: list[str]
    written: list[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    source: Source
    separator: str
    header: Row | None
    rows: list[Row]

    @property
    def headings(self) -> list[str]:
        """Without spaces, case or accents."""
        return _headings(self.header) if self.header else []

    def column(self, *wanted: str) -> int | None:
        headings = self.headings
        return next((headings.index(name) for name in wanted if name in headings), None)


def read_sheet(path: str | Path, known: Set[str], what: str) -> Sheet:
    """The separator, and the row of headings, are those that show most of the `known` headings."""
    if _is_workbook(Path(path)):
        raise InputError(f"{what} must be CSV", Source(str(path), "").at(), "save the sheet as CSV")
    source = read_source(path)
    text = unicodedata.normalize("NFC", source.text)
    # Excel names its separator on a line of its own.
    declared = re.match(r'"?sep=(.)"?\n', text)
    marks = declared[1] if declared else "\t;,|"
    tables = {mark: _rows(source, text, mark)[bool(declared) :] for mark in marks}
    found = [
        (len(known & set(_headings(row))), -index, -marks.index(mark))
        for mark, rows in tables.items()
        for index, row in enumerate(rows[:_HEADER_WITHIN])
    ]
    count, index, number = max(found, default=(0, 0, 0))
    if count:
        rows = tables[marks[-number]]
        return Sheet(source, marks[-number], rows[-index], rows[1 - index :])
    # Without headings, a title shows by having fewer cells than the rest.
    wide = {mark: [i for i, row in enumerate(rows) if len(row.cells) > 1] for mark, rows in tables.items()}
    mark = next((mark for mark in marks if 2 * len(wide[mark]) > len(tables[mark])), marks[0])
    return Sheet(source, mark, None, tables[mark][min(wide[mark], default=0) :])


def _is_workbook(path: Path) -> bool:
    """Blackboard's .xls is text."""
    try:
        if not path.is_file():
            return False
        with open(path, "rb") as file:
            return file.read(4) in (_ZIP, _OFFICE)
    except (OSError, ValueError):
        return False


def _headings(row: Row) -> list[str]:
    return ["".join(words(cell)) for cell in row.cells]


def _rows(source: Source, text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for row in reader:
            cells = [" ".join(cell.split()) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            rows += [Row(reader.line_num, cells, row)] if cells else []
    except csv.Error as error:
        raise InputError(f"this is not CSV: {error}", source.at(reader.line_num)) from None
    return rows
