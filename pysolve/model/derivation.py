"""A derivation: a tree of goals that hold or fail, whatever language the rules are in."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from itertools import count
from pathlib import PurePath
from typing import Literal

from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.place import Place

# docs/logic.md says what each means. The last four belong to SLD trees.
Kind = Literal[
    "outcome", "rule", "clauses", "no_match", "cut", "built_in", "negation", "every", "repeated", "folded",
    "goals", "success", "failure", "unexplored",
]  # fmt: skip
# The most steps shown directly under one goal of the rules.
MOST_CASES = 24
# Deeper trees would be past the recursion limit of those who read their JSON.
_DEEPEST = 120
_MOST_REASONS = 3


@dataclass(eq=False)
class Step:
    goal: str
    holds: bool
    kind: Kind = "rule"
    file: str | None = None
    line: int | None = None
    bindings: dict[str, str] = field(default_factory=dict)
    # What follows "as": `3 <= 2`.
    reason: str | None = None
    steps: list["Step"] = field(default_factory=list)
    omitted: int = 0
    # Fills in this step when it is first looked into.
    expand: Callable[["Step"], None] | None = None
    # Steps with the same key are one lemma, which is shown once.
    key: Hashable = None

    def below(self) -> list["Step"]:
        if self.expand:
            expand, self.expand = self.expand, None
            expand(self)
        return self.steps

    def place(self, main: str | None) -> str:
        """Its line, with the file's name unless that is `main`."""
        if self.line is None:
            return ""
        return f"line {self.line}" if self.file == main else f"{PurePath(self.file or '').name}:{self.line}"

    def walk(self) -> Iterator[tuple[int, "Step"]]:
        """This step and all below it, in reading order, each with its depth."""
        pending = [(0, self)]
        while pending:
            yield (entry := pending.pop())
            pending += [(entry[0] + 1, step) for step in reversed(entry[1].steps)]


class Reasoner:
    """Derives facts about positions from the rules' own text. Rules that have no text give no steps."""

    # The name of the rules file.
    main: str | None = None

    def move(self, place: Place, move: Move, result: Place | None, room: int) -> list[Step]:
        """Why the move leads to `result`, or where the rules for it fail if that is None."""
        return []

    def over(self, place: Place, room: int) -> list[Step]:
        """Why the game is over."""
        return []

    def term(self, place: Place) -> str | None:
        """The state, where the rules write it as a term."""
        return None


def unfolded(root: Step, room: int, detail: int = 0) -> Step:
    """A copy of about `room` steps: level by level, and outcomes before the rules that they rest on.

    Those rules get what room is left, and `detail` steps more.
    """
    top, order, seen = replace(root, steps=[], expand=None), count(), set[Hashable]()
    pending = [(False, 0, next(order), root, top)]
    while pending:
        budget().tick(0)
        minor, depth, _, step, copy = heappop(pending)
        if not (step.steps or step.expand):
            continue
        if step.key is not None and step.key in seen:
            copy.kind, copy.omitted, copy.reason = "repeated", 0, None
            continue
        left = room + detail * minor
        if depth and (left <= 0 or depth >= _DEEPEST or len(step.below()) > left):
            copy.kind, copy.omitted, copy.reason = "folded", 0, None
            continue
        seen.add(step.key)
        below = step.below()
        vars(copy).update(vars(step), steps=[replace(each, steps=[], expand=None) for each in below])
        room -= len(below)
        for each, shown in zip(below, copy.steps, strict=True):
            heappush(pending, (each.kind != "outcome", depth + 1, next(order), each, shown))
    return top


def stopped_by(steps: Sequence[Step], main: str | None) -> str | None:
    """Where the rules in the file `main` fail, in a sentence: "line 4: `n <= pile` fails, as 3 <= 2"."""
    stoppers = (stopper for step in steps if not step.holds for stopper in _stoppers(step, "", main))
    reasons = list(dict.fromkeys(stoppers))
    return "; ".join(reasons[:_MOST_REASONS]) + "; ..." * (len(reasons) > _MOST_REASONS) or None


def _stoppers(step: Step, outer: str, main: str | None, depth: int = 0) -> Iterator[str]:
    if step.kind == "cut":
        return
    below, where = step.below() if depth < _DEEPEST else [], step.place(main) or outer
    failing = [each for each in below if not each.holds]
    if failing and step.kind in ("clauses", "rule"):
        # One clause stops at its last goal. Of several attempts at one clause, the first got furthest.
        furthest: dict[str, Step] = {}
        for each in failing if step.kind == "clauses" else failing[-1:]:
            furthest.setdefault(each.place(main), each)
        for each in furthest.values():
            yield from _stoppers(each, where, main, depth + 1)
        return
    reason = step.reason
    if step.kind == "negation" and below:
        shown = below[-1]
        by = f" by {shown.place(main)}" if shown.place(main) not in ("", where) else ""
        reason = f"`{shown.goal}` holds" + (f", as {shown.reason}" if shown.reason else by)
    elif step.kind == "no_match":
        reason = reason or "no clause matches it"
    yield f"{where}: " * bool(where) + f"`{step.goal}` fails" + (f", as {reason}" if reason else "")
