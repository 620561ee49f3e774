"""What a student gets."""

import math
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from pysolve.coursework.assignment import Assignment
from pysolve.coursework.mistakes import MISTAKES
from pysolve.model.errors import describe_play

_LONGEST_TEXT = 1500
# Messages name a file by its whole path, but its temporary folder means nothing to the student.
_WORK_FOLDER = re.compile(r"/\S*pysolve-\w+/work/")


@dataclass
class Part:
    name: str
    score: float
    max_score: float
    detail: str


@dataclass
class Counterexample:
    """A case in which the work goes wrong: a tree as in a .tree file, or a play and the position after it."""

    text: str
    tree: str | None = None
    depth: int | None = None
    cutoff: str | None = None
    algorithm: str | None = None
    moves: list[str] | None = None
    position: str | None = None
    # The leaves that the search reads and the work does not, and the reverse. `text` names the same ones.
    missed: list[str] = field(default_factory=list)
    extra: list[str] = field(default_factory=list)
    # The position as rows of cells from the top, "" for an empty one, if it is a board.
    board: list[list[str]] | None = None

    @classmethod
    def after(
        cls, moves: Sequence[str], text: str, position: str, board: Sequence[Sequence[str]] | None = None
    ) -> "Counterexample":
        where = f"After {describe_play(moves)}" if moves else "At the start"
        rows = [list(row) for row in board] if board else None
        played = list(map(str, moves))
        return cls(clipped(f"{where}: {text}"), moves=played, position=clipped(position), board=rows)

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.text, self.position]))


@dataclass
class Mark:
    """One student's result. `problem` is why the work could not be run to the end."""

    student: str
    parts: list[Part]
    mistakes: list[str] = field(default_factory=list)
    problem: str | None = None
    counterexample: Counterexample | None = None
    remarks: list[str] = field(default_factory=list)
    # False if the grader, and not the student, is why there is no score.
    graded: bool = True
    # From the roster, if there is one.
    id: str | None = None
    name: str | None = None
    # Not graded, as the work can be read in more than one way. A person must mark it.
    needs_review: bool = False
    # A player's lost games, and the boards that its page replays.
    losses: list[dict[str, Any]] = field(default_factory=list)
    replay: dict[str, Any] | None = field(default=None, repr=False)

    @property
    def score(self) -> float:
        return _tidy(sum(part.score for part in self.parts))

    @property
    def max_score(self) -> float:
        return _tidy(sum(part.max_score for part in self.parts))

    @property
    def feedback(self) -> str:
        judged = [part for part in self.parts if part.detail]
        lines = [f"{part.name}: {part.score:g} of {part.max_score:g} ({part.detail})" for part in judged]
        lines += filter(None, [self.problem])
        lines += [f"Mistake {name}: {MISTAKES[name]}" for name in self.mistakes]
        lines += [str(self.counterexample)] if self.counterexample else []
        return "\n".join(lines + [f"Note: {remark}" for remark in self.remarks])

    def to_json(self) -> dict[str, Any]:
        score = None if self.needs_review else self.score
        totals = {"score": score, "max_score": self.max_score, "feedback": self.feedback}
        return {"student": self.student} | totals | asdict(self)

    @classmethod
    def from_json(cls, plain: dict[str, Any]) -> "Mark":
        shown = plain["counterexample"]
        parts = [Part(**part) for part in plain["parts"]]
        example = shown and Counterexample(**shown)
        mark = cls(plain["student"], parts, plain["mistakes"], plain["problem"], example, plain["remarks"])
        mark.losses, mark.replay = plain.get("losses", []), plain.get("replay")
        return replace(mark, graded=False, needs_review=True) if plain.get("needs_review") else mark

    def __str__(self) -> str:
        score = f"{self.score:g} of {self.max_score:g}" if self.graded else "no score"
        return f"{self.student}: {score}\n{self.feedback}"


def part(assignment: Assignment, name: str, right: bool, share: float, detail: str) -> Part:
    """All the weight if right. Otherwise `partial` times the share that was right, rounded down."""
    weight = assignment.weights[name]
    earned = math.floor(round(100 * weight * assignment.partial * share, 6)) / 100
    earned = min(earned, max(0, weight - 0.01))
    return Part(name, weight if right else _tidy(earned), weight, detail)


def scaled(mark: Mark, factor: float, why: str) -> Mark:
    """The mark with each part's score multiplied, so that the parts still add up to it."""
    parts = [
        replace(each, score=_tidy(round(each.score * factor, 2)), detail=f"{each.detail}; {why}")
        if each.score and factor < 1
        else each
        for each in mark.parts
    ]
    return replace(mark, parts=parts)


def with_slip(assignment: Assignment, mark: Mark, mistake: str) -> Mark:
    """The mark of work that was graded as it was meant, and not as it was asked for."""
    why = f"less {100 * assignment.slip:g}% for the {mistake.replace('_', ' ')}"
    return replace(scaled(mark, 1 - assignment.slip, why), mistakes=[*mark.mistakes, mistake])


def no_marks(assignment: Assignment, student: str, problem: str) -> Mark:
    parts = [Part(name, 0, weight, "") for name, weight in assignment.weights.items()]
    return Mark(student, parts, problem=clipped(problem))


def for_review(assignment: Assignment, student: str, reason: str) -> Mark:
    mark = no_marks(assignment, student, f"Left for a person to mark, as {reason}")
    return replace(mark, graded=False, needs_review=True)


def clipped(text: object) -> str:
    """Text from a submission, made short and safe to print on a terminal."""
    text = _WORK_FOLDER.sub("", str(text)[: 2 * _LONGEST_TEXT])
    shown = "".join(c if c.isprintable() or c == "\n" else " " for c in text[:_LONGEST_TEXT])
    return shown + " ..." * (len(text) > _LONGEST_TEXT)


def _tidy(score: float) -> float:
    return int(score) if score == int(score) else round(score, 6)
