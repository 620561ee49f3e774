"""A trace done by hand is held to the key of that student's own exercise. Nothing in it is run."""

import re
from fractions import Fraction

from pysolve.coursework import faulty_searches
from pysolve.coursework.assignment import Assignment
from pysolve.coursework.confinement import Stopped
from pysolve.coursework.exercise_index import read_index
from pysolve.coursework.kinds.main_file import main_file
from pysolve.coursework.marks import Counterexample, Mark, clipped, part
from pysolve.coursework.roster import Directory
from pysolve.coursework.submissions import Submission
from pysolve.coursework.trees import Case, in_reading_order, read_tree, walk
from pysolve.coursework.verdicts import Answer, Key, correct_styles, key_for, name_mistakes, same_value
from pysolve.model.errors import InputError

_NUMBER = r"([-+]?) *(\d{1,30}(?:[.,]\d{1,30}| ?/ ?[1-9]\d{0,30})?)"
_VALUE = re.compile(r"""\bvalue[\s"':=(,;*]*(?:is\s+)?""" + _NUMBER, re.I)
# As in "value of the root: 3". It is the second choice, as it might be a note on an inner node.
_VALUE_IN_WORDS = re.compile(r"\bvalue\b(?:(?!leaves)[^\d\n:=]){1,60}?(?:[:=]|\bis\b)[ \t*]*" + _NUMBER, re.I)
# Each of these words opens a list. The leaves under a heading such as "pruned leaves" were not read.
_UNREAD = r"cuts?|cutoffs?|pruned|skipped|unread|unvisited|not (?:read|visited|evaluated|searched)"
_HEADING = re.compile(rf"(\b(?:value|leaves|{_UNREAD})\b[^\d\n:=]*)", re.I)
_PATH = re.compile(r"\d{1,4}(?:\.\d{1,4})+")
_FORM = "write `value: 3` and `leaves: 1.1 1.2 2.1` on two lines"
# The mistakes that can be made with a pencil.
_BY_HAND = (
    "never_prunes",
    "prunes_one_side",
    "window_reset",
    "no_deep_cutoff",
    "shared_bounds",
    "right_to_left",
    "players_swapped",
)


class Judge:
    def __init__(self, assignment: Assignment) -> None:
        assert assignment.exercises is not None
        self.assignment = assignment
        index = read_index(assignment.exercises)
        self.trees = index.trees
        self.directory = Directory(index.trees)
        self.cutoff = assignment.cutoff or index.settings.get("cutoff")

    def judge(self, submission: Submission) -> Mark:
        student = self.directory.find(submission.student)
        if student is None:
            raise InputError(f"no one exercise is for {submission.student}", hint="name the file by the id")
        languages = ("text", "prolog", "python")
        main, remarks = main_file(self.assignment, submission, languages, r"(?i)\bleaves\b", "text file")
        answer = _read(submission.files[main])
        case = Case(read_tree(self.trees[student]))
        # On one tree, a set of leaves between two correct ones is no method at all.
        reads = [faulty_searches.run(case, style).read for style in correct_styles(self.cutoff)]
        nearest = min(reads, key=lambda read: len(read ^ answer.read))
        truth = key_for(case, True, self.cutoff)
        key = Key(case, truth.value, truth.moves, nearest, nearest)
        # A fraction may be written as a decimal of two places or more.
        if isinstance(answer.value, Fraction) and abs(answer.value - Fraction(key.value)) <= _rounding(
            key.value
        ):
            answer = Answer(key.value, None, answer.read)
        right = same_value(answer.value, key.value)
        shared = len(nearest & answer.read)
        detail = f"{shared} of {len(nearest)} leaves, and {len(answer.read - nearest)} too many"
        parts = [
            part(self.assignment, "value", right, 0, "right" if right else "wrong"),
            part(
                self.assignment, "leaves", nearest == answer.read, shared / len(nearest | answer.read), detail
            ),
        ]
        mark = Mark(submission.student, parts, remarks=list(map(clipped, remarks)))
        if key.failures(answer):
            mark.mistakes = self._mistakes(key, answer)
            text = clipped(f"On your tree, {'; '.join(_findings(key, answer))}.")
            mark.counterexample = Counterexample(text, self.trees[student], None, self.cutoff, "alphabeta")
        return mark

    def _mistakes(self, key: Key, answer: Answer) -> list[str]:
        faults = [
            fault for fault in faulty_searches.possible_faults("alphabeta") if fault.startswith(_BY_HAND)
        ]
        if any(node.odds for _, node in walk(key.case.tree)):
            faults += ["chance_divided_twice", "chance_unweighted"]
        # Every other account of reading all the leaves is a special case of this one.
        if (
            same_value(answer.value, key.value)
            and answer.read == faulty_searches.run(key.case, faulty_searches.MINIMAX).read
        ):
            return ["never_prunes"]
        return name_mistakes([(key, answer)], faults, True, self.cutoff, most=1)


def _read(text: str) -> Answer:
    text = re.sub(r"(?m)^\s*(#|%|//).*", "", text).replace("−", "-").replace("–", "-")
    value = _VALUE.search(text) or _VALUE_IN_WORDS.search(text)
    _, *pieces = _HEADING.split(text)
    leaves = [
        listed
        for heading, listed in zip(pieces[::2], pieces[1::2], strict=True)
        if re.search(r"(?i)\bleaves\b", heading) and not re.search(rf"(?i)(?<!not )\b({_UNREAD})\b", heading)
    ]
    paths = frozenset(_PATH.findall(" ".join(leaves)))
    if not value and not paths:
        raise Stopped(f"it gives neither a value nor leaves; {_FORM}")
    number = Fraction(value[1] + value[2].replace(",", ".").replace(" ", "")) if value else None
    return Answer(number, None, paths)


def _rounding(value: faulty_searches.Number) -> Fraction:
    return Fraction(0) if value * 100 == round(value * 100) else Fraction(1, 200)


def _findings(key: Key, answer: Answer) -> list[str]:
    findings = []
    if not same_value(answer.value, key.value):
        findings.append(
            f"the value is {key.value}, but yours is {'missing' if answer.value is None else answer.value}"
        )
    if not answer.read:
        return [*findings, f"you give no leaves; {_FORM}"]
    leaves = {path for path, node in walk(key.case.tree) if not node.children}
    if strangers := answer.read - leaves:
        findings.append(f"there is no leaf {', '.join(in_reading_order(strangers))}")
    return [*findings, *key.leaf_findings(answer.read & leaves)]
