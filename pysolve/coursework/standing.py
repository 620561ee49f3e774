"""A mark as it stands in the grade book, after lateness and the lecturer's own decisions."""

from dataclasses import dataclass, fields
from typing import Any

from pysolve.coursework.marks import Mark, clipped
from pysolve.coursework.overrides import Override


@dataclass
class Standing(Mark):
    # Nothing was booked to this student. If work that may be theirs was refused, it is also not `graded`.
    missing: bool = False
    # There is a list of students, and this work is booked to none of them.
    unmatched: bool = False
    late: bool = False
    # The marks that were taken off for lateness.
    penalty: float = 0
    # The lecturer's score, in place of the parts and the penalty.
    override: float | None = None
    comment: str = ""

    @classmethod
    def of(cls, mark: Mark, **changes: Any) -> "Standing":
        return cls(**{each.name: getattr(mark, each.name) for each in fields(mark)} | changes)

    def settle(self, late_penalty: float, decided: Override | None) -> None:
        if decided:
            self.override, self.comment = decided.score, clipped(decided.comment)
            self.late = self.late if decided.late is None else decided.late
        if self.override is not None:
            self.problem = self.problem if self.graded and not self.missing else None
            self.graded, self.needs_review = True, False
        elif self.late and self.graded:
            self.penalty = round(self.score * late_penalty, 2)

    @property
    def score(self) -> float:
        score = round(super().score - self.penalty, 6) if self.override is None else self.override
        return int(score) if score == int(score) else score

    @property
    def adjustments(self) -> list[str]:
        late = f"Handed in late, which costs {self.penalty:g}" if self.penalty else "Handed in late"
        lines = [late] * self.late
        lines += [] if self.override is None else [f"The score was set to {self.score:g} by hand"]
        return lines + [f"Comment: {self.comment}"] * bool(self.comment)

    @property
    def feedback(self) -> str:
        return "\n".join(filter(None, [super().feedback, *self.adjustments]))

    @property
    def status(self) -> str:
        if self.unmatched:
            return "unmatched"
        if self.override is not None:
            return "overridden"
        if not self.graded:
            return "review" if self.needs_review else "not graded"
        return "missing" if self.missing else "graded"

    def to_json(self) -> dict[str, Any]:
        plain = super().to_json() | {"status": self.status}
        del plain["replay"]
        return plain
