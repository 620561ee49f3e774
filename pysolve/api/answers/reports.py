"""What `check` returns, for programs and for people."""

from dataclasses import dataclass, field
from typing import Any

from pysolve.analysis.checking import REFERENCE, Findings
from pysolve.analysis.comparing import Comparison
from pysolve.analysis.problems import Problem
from pysolve.model.numbers import counted

_FACTS = {
    "zero_sum": ("zero-sum", "not zero-sum", "zero-sum as far as seen"),
    "cycles": ("has cycles", "no cycles", "no cycle seen"),
    "chance": ("has chance", "no chance", "no chance seen"),
    "hidden": ("has hidden information", "no hidden information", ""),
    "simultaneous": ("has simultaneous moves", "", ""),
}


@dataclass(frozen=True)
class CheckReport:
    """`complete` says whether every position was checked, and `notes` say what was done."""

    problems: list[Problem]
    positions: int
    complete: bool
    notes: list[str]
    warnings: list[Problem] = field(default_factory=list)
    # At how many positions the engines were compared.
    solved: int = 0
    # None where a sample did not settle the question.
    facts: dict[str, bool | None] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return not self.problems

    def to_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "positions": self.positions,
            "complete": self.complete,
            "problems": list(map(_problem_json, self.problems)),
            "warnings": list(map(_problem_json, self.warnings)),
            "solved": self.solved,
            "facts": self.facts,
            "notes": self.notes,
        }

    def __str__(self) -> str:
        if self.problems:
            lines = [f"{counted(len(self.problems), 'fault')} found", *(f"\n{p}" for p in self.problems), ""]
        else:
            lines = ["ok: no fault found" + ("" if self.complete else " in the part that was checked")]
        lines += self.notes
        words = [_FACTS[name][(True, False, None).index(fact)] for name, fact in self.facts.items()]
        if words and self.ok:
            lines.append(f"the game: {', '.join(filter(None, words))}")
        return "\n".join([*lines, *(f"warning: {warning}" for warning in self.warnings)]).rstrip()


def check_report(found: Findings, has_twin: bool, shared_rules: bool, seed: int) -> CheckReport:
    """`shared_rules` says that the solvers and the reference read one form of the rules."""
    notes = [f"checked the rules at {_extent(found.positions, found.complete, found.random_plays, seed)}"]
    if not found.problems:
        if has_twin:
            notes.append("the Prolog and Python forms of the rules agree there")
        notes += _agreement(found, shared_rules)
    return CheckReport(
        found.problems, found.positions, found.complete, notes, found.warnings, found.solved, found.facts
    )


def comparison_report(found: Comparison, names: tuple[str, str], seed: int) -> CheckReport:
    notes = list(found.notes)
    if found.problem is None:
        extent = _extent(found.positions, found.complete, found.random_plays, seed)
        notes.append(
            f"{names[0]} and {names[1]} {'have the same shape' if found.renamed else 'agree'} at {extent}"
        )
    return CheckReport([found.problem] if found.problem else [], found.positions, found.complete, notes)


def _agreement(found: Findings, shared_rules: bool) -> list[str]:
    if not found.solved:
        if found.facts["hidden"] or found.facts["simultaneous"]:
            return ["no solvers were compared, as moves are hidden or simultaneous"]
        return ["no solvers were compared, as no endgame in the sample was small enough"]
    where = (
        "every position"
        if not found.random_plays
        else f"{counted(found.solved, 'position')} of sampled endgames"
    )
    *others, last = found.solvers
    subject = f"{', '.join(others)} and {last} agree" if others else f"{last} agrees"
    vouched = (
        "the search alone, as both read the same rules"
        if shared_rules
        else "the search and the translation of the rules"
    )
    return [f"{subject} with {REFERENCE} on values and best moves at {where}", f"that vouches for {vouched}"]


def _extent(positions: int, complete: bool, random_plays: int, seed: int) -> str:
    if complete:
        return "its one position" if positions == 1 else f"all {positions:,} positions"
    if not random_plays:
        return counted(positions, "position")
    plays = counted(random_plays, "random play")
    sample = f"a sample of {positions:,} positions: the opening, and {plays} with seed {seed}"
    return f"{sample} (--positions looks further)"


def _problem_json(problem: Problem) -> dict[str, Any]:
    return {
        "kind": problem.kind,
        "message": problem.message,
        "moves": None if problem.moves is None else list(problem.moves),
        "location": str(problem.location) if problem.location else None,
        "hint": problem.hint,
    }
