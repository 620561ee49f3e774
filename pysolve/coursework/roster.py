"""Class lists as spreadsheets and learning platforms export them."""

import csv
import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pysolve.coursework.names import words
from pysolve.model.errors import InputError
from pysolve.model.source import Source, read_source

MAX_STUDENTS = 10_000
_HEADER_WITHIN = 20
# Headings without spaces, case or accents. Of several ids, the earliest here is taken.
_IDS = (
    "studentid",
    "sid",
    "idnumber",
    "studentnumber",
    "studentno",
    "matrikelnummer",
    "matrikelnr",
    "id",
    "matricula",
    "matricule",
    "numero",
    "sisuserid",
    "userid",
    "username",
    "login",
    "netid",
    "email",
    "emailaddress",
    "mail",
)
_NAMES = ("name", "fullname", "studentname", "student", "nombre", "nome", "naam")
_GIVEN = ("firstname", "givenname", "forename", "first", "vorname", "prenom")
_FAMILY = ("lastname", "surname", "familyname", "last", "nachname", "nom", "apellidos", "apellido")
_HEADINGS = {*_IDS, *_NAMES, *_GIVEN, *_FAMILY}

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Student:
    """Without a column of ids, the id is the name, numbered from its second use."""

    id: str
    name: str


def read_roster(path: str | Path) -> list[Student]:
    if Path(path).suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError("a roster must be CSV", Source(str(path), "").at(), "save the sheet as CSV")
    source = read_source(path)
    rows, header = _table(source)
    ids, names = _columns(rows, header)
    students: list[Student] = []
    listed: set[Student] = set()
    uses: Counter[str] = Counter()
    for line, cells in rows[0 if header is None else header + 1 :]:
        key, name = (
            " ".join(cells[c] for c in columns if c < len(cells)).strip() for columns in (ids, names)
        )
        # Canvas puts the marks available in a row under the headings.
        if not words(key + name) or name.casefold() == "points possible":
            continue
        if key and uses[key]:
            if Student(key, name or key) in listed:
                continue
            raise InputError(f"two students have the id {key}", source.at(line))
        uses[key or name] += 1
        students.append(Student(key or (name if uses[name] == 1 else f"{name} ({uses[name]})"), name or key))
        listed.add(students[-1])
        if len(students) > MAX_STUDENTS:
            raise InputError(f"this roster is past the limit of {MAX_STUDENTS:,} students", source.at(line))
    if not students:
        raise InputError("this roster lists no students", source.at())
    return students


class Directory:
    """Matches the names of submissions to students, in a time that does not grow with the class."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._exact = {student.id: student for student in students}
        self._ids: defaultdict[tuple[str, ...], set[Student]] = defaultdict(set)
        self._names = {student: sorted(words(student.name)) for student in self._exact.values()}
        self._by_rarest_word: defaultdict[str, list[Student]] = defaultdict(list)
        uses = Counter(word for name in self._names.values() for word in name)
        for student, name in self._names.items():
            self._ids[tuple(words(student.id))].add(student)
            if name:
                self._by_rarest_word[min(name, key=uses.__getitem__)].append(student)

    def find(self, label: str) -> Student | None:
        """The one student whose id, or failing that whose name, is in the name of a submission."""
        if student := self._exact.get(unicodedata.normalize("NFC", label)):
            return student
        given = tuple(words(label))
        runs = (given[start:end] for end in range(len(given) + 1) for start in range(end))
        named = {student for word in given for student in self._by_rarest_word.get(word, ())}
        for fits in (
            self._ids.get(given),
            {student for student in named if self._names[student] == sorted(given)},
            {student for run in runs for student in self._ids.get(run, ())},
            {student for student in named if set(self._names[student]) <= set(given)},
        ):
            if fits:
                return next(iter(fits)) if len(fits) == 1 else None
        return None


def _table(source: Source) -> tuple[list[Row], int | None]:
    """The rows, and which of them holds the headings, under the separator that makes most sense."""
    text = unicodedata.normalize("NFC", source.text)
    # Excel names its separator on a line of its own.
    declared = re.match(r'"?sep=(.)"?\n', text)
    tables = [_rows(source, text, mark) for mark in (declared[1] if declared else "\t;,|")]
    tables = [rows[1:] if declared else rows for rows in tables]

    def headings(row: Row) -> int:
        return len(_HEADINGS.intersection("".join(words(cell)) for cell in row[1]))

    found = [
        (headings(row), -index, -number)
        for number, rows in enumerate(tables)
        for index, row in enumerate(rows[:_HEADER_WITHIN])
    ]
    count, index, number = max(found, default=(0, 0, 0))
    if count:
        return tables[-number], -index
    # Without headings, a title shows by having fewer cells than the rest.
    rows = next((rows for rows in tables if 2 * sum(len(c) > 1 for _, c in rows) > len(rows)), tables[0])
    wide = any(len(cells) > 1 for _, cells in rows)
    start = next((index for index, (_, cells) in enumerate(rows) if len(cells) > 1 or not wide), 0)
    return rows[start:], None


def _rows(source: Source, text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for row in reader:
            cells = [" ".join(cell.split()) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            rows += [(reader.line_num, cells)] if cells else []
    except csv.Error as error:
        raise InputError(f"this is not CSV: {error}", source.at(reader.line_num)) from None
    return rows


def _columns(rows: Sequence[Row], header: int | None) -> tuple[list[int], list[int]]:
    """The column of ids, if any, and those that make up a name."""
    if header is None:
        # An id has a digit in it, and a name has none.
        width = min(3, max((len(cells) for _, cells in rows), default=0))
        ids = [c for c in range(width) if all(re.search(r"\d", "".join(row[c : c + 1])) for _, row in rows)]
        return ids[:1], [column for column in range(width) if column not in ids[:1]][:2]
    headings = ["".join(words(cell)) for cell in rows[header][1]]

    def column(wanted: Sequence[str]) -> list[int]:
        found = [headings.index(name) for name in wanted if name in headings]
        return [c for c in found if any(any(cells[c : c + 1]) for _, cells in rows[header + 1 :])][:1]

    given, family, whole = column(_GIVEN), column(_FAMILY), column(_NAMES)
    return column(_IDS), given + (family or whole) if given else whole + family
