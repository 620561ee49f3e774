"""Class lists, and which student a piece of work is from."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pysolve.coursework.names import words
from pysolve.coursework.sheets import Row, Sheet, read_sheet
from pysolve.model.errors import InputError

MAX_STUDENTS = 10_000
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
# Each platform numbers its users itself. Such a number says nothing outside that platform's own file names.
CANVAS, MOODLE, BLACKBOARD, GRADESCOPE = "Canvas", "Moodle", "Blackboard", "Gradescope"
_OTHER_IDS = ("sisloginid", "identifier")
_HEADINGS = {*_IDS, *_OTHER_IDS, *_NAMES, *_GIVEN, *_FAMILY}
_STAFF = ("instructor", "ta", "reader", "teacher")
# These are in the names of files for another reason than being somebody's name.
_SUBJECT = re.compile(r"\b(alpha beta|min max)\b")
_SHORTEST_NAME = 3


@dataclass(frozen=True)
class Student:
    """Without a column of ids, the id is the name, numbered from its second use."""

    id: str
    name: str
    # What else the student is known by, under the column's heading or the platform's name.
    aliases: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)

    def __str__(self) -> str:
        return self.name if self.name == self.id else f"{self.name} ({self.id})"


@dataclass(frozen=True)
class Roster:
    sheet: Sheet
    platform: str | None
    # Whose each line of the sheet is.
    lines: dict[int, Student]

    @property
    def students(self) -> list[Student]:
        return list(dict.fromkeys(self.lines.values()))


@dataclass(frozen=True)
class Match:
    """Without a student, `suspects` are those whom the work may be from, and `reason` is why it is unsure."""

    student: Student | None
    suspects: frozenset[Student] = frozenset()
    reason: str = ""


def read_roster(path: str | Path) -> list[Student]:
    return open_roster(path).students


def open_roster(path: str | Path) -> Roster:
    sheet = read_sheet(path, _HEADINGS, "a roster")
    platform, (ids, names), role = _platform(sheet), _columns(sheet), sheet.column("role")
    others = {name: column for name in (*_IDS, *_OTHER_IDS) if (column := sheet.column(name)) is not None}
    lines: dict[int, Student] = {}
    listed: dict[str, Student] = {}
    uses: Counter[str] = Counter()
    for row in sheet.rows:
        key, name = (" ".join(row[column] for column in columns).strip() for columns in (ids, names))
        aliases = {heading: row[column] for heading, column in others.items() if row[column]}
        # Moodle's worksheet has no names where marking is anonymous.
        name = name or ("" if key else aliases.get("identifier", ""))
        if not words(key + name) or name.casefold() == "points possible" or row[role].casefold() in _STAFF:
            continue
        if ids and (key or name).casefold() == "total":
            continue
        if platform == CANVAS and name in ("Student, Test", "Test Student") and "sisuserid" not in aliases:
            continue
        if key and uses[key]:
            if listed.get(key) != Student(key, name or key):
                raise InputError(f"two students have the id {key}", sheet.source.at(row.line))
            lines[row.line] = listed[key]
            continue
        uses[key or name] += 1
        key = key or (name if uses[name] == 1 else f"{name} ({uses[name]})")
        lines[row.line] = listed[key] = Student(key, name or key, _with_own_number(platform, aliases))
        if len(listed) > MAX_STUDENTS:
            message = f"this roster is past the limit of {MAX_STUDENTS:,} students"
            raise InputError(message, sheet.source.at(row.line))
    if not lines:
        raise InputError("this roster lists no students", sheet.source.at())
    return Roster(sheet, platform, lines)


class Directory:
    """Matches work to students, in a time that does not grow with the class."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._exact = {student.id: student for student in students}
        self._names = {student: words(student.name) for student in self._exact.values()}
        self._ids: defaultdict[tuple[str, ...], set[Student]] = defaultdict(set)
        self._users: defaultdict[str, dict[str, Student]] = defaultdict(dict)
        self._by_word: defaultdict[str, set[Student]] = defaultdict(set)
        self._by_rarest_word: defaultdict[str, list[Student]] = defaultdict(list)
        self._run_together: defaultdict[str, set[Student]] = defaultdict(set)
        uses = Counter(word for name in self._names.values() for word in name)
        for student, name in self._names.items():
            self._ids[tuple(words(student.id))].add(student)
            for kind, alias in student.aliases.items():
                if kind in (CANVAS, MOODLE, BLACKBOARD):
                    self._users[kind][alias.casefold()] = student
                else:
                    for form in {alias, alias.partition("@")[0]}:
                        self._ids[tuple(words(form))].add(student)
            if name:
                self._by_rarest_word[min(name, key=uses.__getitem__)].append(student)
            for start, word in enumerate(name):
                self._by_word[word].add(student)
                self._run_together["".join(name[start:] + name[:start])].add(student)
        self._ids.pop((), None)

    def find(self, label: str) -> Student | None:
        return self.match(label).student

    def match(self, label: str) -> Match:
        """The one student whose id or name is in a file's name, as a person would type it."""
        if student := self._exact.get(unicodedata.normalize("NFC", label)):
            return Match(student)
        # A browser numbers the second download of a file.
        given = tuple(words(re.sub(r" ?\(\d{1,2}\)$", "", label)))
        if whole := self._ids.get(given) or self._called(given):
            return _agreed(whole, set())
        runs = (given[start:end] for end in range(len(given) + 1) for start in range(end))
        by_id = {student for run in runs for student in self._ids.get(run, ())}
        near = {student for word in given for student in self._by_rarest_word.get(word, ())}
        within = {student: set(self._names[student]) for student in near}
        within = {student: name for student, name in within.items() if name <= set(given)}
        by_name = {each for each, name in within.items() if not any(name < more for more in within.values())}
        by_name |= by_id & within.keys()
        by_name |= {student for word in given for student in self._run_together.get(word, ())}
        if by_id and not by_name:
            # Half a name books no work, but it can speak against a number.
            rest = _SUBJECT.sub("", " ".join(given)).split()
            halves = [self._by_word.get(w, set()) for w in rest if w.isalpha() and len(w) >= _SHORTEST_NAME]
            if not any(by_id & half for half in halves):
                by_name = set().union(*halves)
        return _agreed(by_id, by_name)

    def match_user(self, platform: str, ids: Sequence[str], name: str) -> Match:
        """The student whom a platform knows by these ids and this name."""
        given = tuple(words(name))
        by_name = self._called(given)
        if users := self._users.get(platform):
            by_id = {users[key.casefold()] for key in ids if key.casefold() in users}
            if not by_id and by_name:
                reason = f"its name is that of {_listed(by_name)}, who has another id in {platform}"
                return Match(None, frozenset(by_name), reason)
        else:
            keys = [] if platform == MOODLE else [tuple(words(key)) for key in ids]
            by_id = {student for key in keys for student in self._ids.get(key, ())}
        if by_id and given and not by_name and not any(self._could_be(each, given) for each in by_id):
            reason = f"its id is that of {_listed(by_id)}, but its name is {name}"
            return Match(None, frozenset(by_id), reason)
        return _agreed(by_id, by_name)

    def counterpart(self, student: Student) -> Student | None:
        """The same student, as another list has them."""
        if (same := self._exact.get(student.id)) == student:
            return same
        known = [alias for kind, alias in student.aliases.items() if kind not in (CANVAS, MOODLE)]
        return self.match_user("", [student.id, *known], student.name * (student.name != student.id)).student

    def nameless(self, labels: Iterable[str]) -> Student | None:
        """The one student in these names of files, if the list has ids alone, as `exercise --count` makes."""
        found = {student for label in labels if (student := self.find(label)) and student.name == student.id}
        return found.pop() if len(found) == 1 else None

    def knows_user(self, key: str) -> bool:
        return key.casefold() in self._users.get(BLACKBOARD, ()) or tuple(words(key)) in self._ids

    def uses(self, platform: str) -> bool:
        return platform in self._users

    def _called(self, given: tuple[str, ...]) -> set[Student]:
        near = (student for word in given for student in self._by_rarest_word.get(word, ()))
        exact = {student for student in near if sorted(self._names[student]) == sorted(given)}
        return exact or self._run_together.get("".join(given), set())

    def _could_be(self, student: Student, given: tuple[str, ...]) -> bool:
        """A name may have changed in part, or have lost its letters outside ASCII."""
        name = student.name.casefold()
        parts = [*self._names[student], *(re.sub(r"[^a-z]", "", part) for part in name.split())]
        # Moodle writes "Participant" where marking is anonymous.
        if student.name == student.id or given == ("participant",):
            return True
        joined = "".join(given)
        ends = (part for part in parts if len(part) > 1 and len(given) == 1)
        return bool(set(parts) & set(given)) or any(joined.startswith(e) or joined.endswith(e) for e in ends)


def _agreed(by_id: set[Student], by_name: set[Student]) -> Match:
    fits = by_id & by_name if by_id and by_name else by_id | by_name
    if len(fits) == 1:
        return Match(next(iter(fits)))
    if fits:
        return Match(None, frozenset(fits), f"it could be from {_listed(fits)}")
    if by_id:
        reason = f"its id is that of {_listed(by_id)}, but its name is that of {_listed(by_name)}"
        return Match(None, frozenset(by_id | by_name), reason)
    return Match(None)


def _listed(students: set[Student]) -> str:
    return " or ".join(sorted(map(str, students))[:4]) + " or others" * (len(students) > 4)


def _platform(sheet: Sheet) -> str | None:
    headings = set(sheet.headings)
    if {"id", "section"} <= headings and headings & {"student", "sisloginid", "sisuserid"}:
        return CANVAS
    if "identifier" in headings and any(
        re.search(r"\d$", row[sheet.column("identifier")]) for row in sheet.rows
    ):
        return MOODLE
    return BLACKBOARD if {"username", "studentid"} <= headings else None


def _with_own_number(platform: str | None, aliases: dict[str, str]) -> dict[str, str]:
    if platform == MOODLE and (number := re.search(r"\d+$", aliases.pop("identifier", ""))):
        return aliases | {MOODLE: number[0]}
    heading = {CANVAS: "id", BLACKBOARD: "username"}.get(platform or "", "")
    return aliases | {platform: aliases[heading]} if platform and heading in aliases else aliases


def _columns(sheet: Sheet) -> tuple[list[int], list[int]]:
    """The column of ids, if any, and those that make up a name."""
    rows: list[Row] = sheet.rows
    if sheet.header is None:
        # An id has a digit in it, and a name has none.
        width = min(3, max((len(row.cells) for row in rows), default=0))
        ids = [column for column in range(width) if all(re.search(r"\d", row[column]) for row in rows)]
        return ids[:1], [column for column in range(width) if column not in ids[:1]][:2]

    def column(wanted: Sequence[str]) -> list[int]:
        found = (sheet.column(name) for name in wanted)
        return [each for each in found if each is not None and any(row[each] for row in rows)][:1]

    given, family, whole = column(_GIVEN), column(_FAMILY), column(_NAMES)
    return column(_IDS), given + (family or whole) if given else whole + family
