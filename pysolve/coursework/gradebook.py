"""A class's results, and the files that hold them."""

import csv
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, median
from typing import Any

from pysolve.api.loading import loads
from pysolve.coursework.marks import Counterexample, Mark, clipped
from pysolve.coursework.mistakes import MISTAKES
from pysolve.coursework.names import as_text_cell
from pysolve.coursework.pages import make_folder, page
from pysolve.host.files import replacing, write_whole
from pysolve.model.errors import describe_play
from pysolve.render.drawing import Item, Picture, draw

VERSION = 1
_DRAWN_NODES = 2100
_DRAWN_MOVES = 12


@dataclass
class Grades:
    """One result for each submission, and for each student of the roster who has none."""

    title: str
    results: list[Mark]
    folder: Path | None = None
    notes: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[Mark]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, student: str) -> Mark:
        return {mark.student: mark for mark in self}[student]

    @property
    def mistakes(self) -> dict[str, int]:
        """How many students made each mistake, the commonest first."""
        counts = Counter(name for mark in self for name in mark.mistakes)
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))

    def overview(self) -> str:
        scores = [mark.score for mark in self if mark.graded]
        if not scores:
            return "nothing was graded"
        most = self.results[0].max_score
        return (
            f"{len(scores):,} graded, {scores.count(most):,} with full marks; "
            f"mean {mean(scores):.2f} and median {median(scores):g} of {most:g}"
        )

    def to_json(self) -> dict[str, Any]:
        results = [mark.to_json() for mark in self]
        return {"version": VERSION, "title": self.title, "results": results, "mistakes": self.mistakes}

    def __str__(self) -> str:
        where = [f"grade book: {self.folder / 'grades.csv'}"] if self.folder else []
        if len(self) == 1:
            return "\n".join([str(self.results[0]), *where])
        width = min(40, max((len(mark.student) for mark in self), default=0))
        rows = [f"{mark.student:<{width}}  {_score(mark):>6}  {_outline(mark)}".rstrip() for mark in self]
        counts = ", ".join(f"{name} ({count})" for name, count in list(self.mistakes.items())[:5])
        return "\n".join(
            [*rows, "", self.overview(), *[f"commonest mistakes: {counts}"] * bool(counts), *where]
        )


def write_class(grades: Grades, folder: Path, stems: dict[str, str]) -> None:
    """The grade book and the summary. `stems` names each student's own files."""
    with replacing(folder / "grades.csv") as file:
        # Without the mark, Excel takes UTF-8 for another encoding.
        file.write("\ufeff")
        rows = csv.writer(file)
        parts = [part.name for mark in grades.results[:1] for part in mark.parts]
        rows.writerow(["student", "id", "name", "score", "max_score", *parts, "mistakes", "problem"])
        for mark in grades:
            who = [as_text_cell(text or "") for text in (mark.student, mark.id, mark.name)]
            scores = [mark.score, mark.max_score, *(part.score for part in mark.parts)]
            said = [" ".join(mark.mistakes), as_text_cell(_first_lines(mark.problem or ""))]
            rows.writerow([*who, *(scores if mark.graded else [""] * len(scores)), *said])
    rows_shown = [(mark, _score(mark), _outline(mark), stems[mark.student]) for mark in grades]
    write_whole(folder / "summary.html", page("summary", grades=grades, rows=rows_shown, advice=MISTAKES))


def write_student(mark: Mark, title: str, folder: Path, stem: str) -> None:
    svg = _drawing(mark.counterexample) if mark.counterexample else ""
    feedback = page("feedback", svg=svg, title=title, mark=mark, advice=MISTAKES)
    write_whole(make_folder(folder / "feedback") / f"{stem}.html", feedback)
    if mark.graded:
        write_gradescope(mark, make_folder(folder / "gradescope" / stem) / "results.json")


def write_gradescope(mark: Mark, path: Path) -> None:
    """Gradescope reads the top-level output as HTML unless told otherwise, and it holds students' text."""
    tests = [
        {
            "name": part.name,
            "number": str(number),
            "score": part.score,
            "max_score": part.max_score,
            "status": "passed" if part.detail and part.score == part.max_score else "failed",
            "output": part.detail,
        }
        for number, part in enumerate(mark.parts, 1)
    ]
    extra = {"format": "pysolve grades", "version": VERSION, "mistakes": mark.mistakes}
    results = {"score": mark.score, "output": mark.feedback, "output_format": "text"}
    write_whole(path, json.dumps(results | {"tests": tests, "extra_data": extra}, indent=1) + "\n")


def _drawing(example: Counterexample) -> str:
    """A tree with the correct search drawn on it, or else a play as a line of positions."""
    if example.tree is not None:
        options: dict[str, Any] = {
            "algorithm": example.algorithm,
            "cutoff": example.cutoff,
            "depth": example.depth,
        }
        trace = loads(example.tree, format="tree").trace(engine="python", fold=_DRAWN_NODES, **options)
        return trace.draw("svg", title="The correct search")
    moves = example.moves or []
    item = Item(example.position or "", bold=True)
    for move in reversed(moves[-_DRAWN_MOVES:]):
        item.edge = move
        item = Item("", [item], shape="plain")
    if moves:
        item.label = f"after {len(moves) - _DRAWN_MOVES:,} moves" if len(moves) > _DRAWN_MOVES else "start"
    return draw(Picture(item, caption=[describe_play(moves)] * (len(moves) > _DRAWN_MOVES)), "svg")


def _score(mark: Mark) -> str:
    return f"{mark.score:g}" if mark.graded else "-"


def _outline(mark: Mark) -> str:
    unnamed = "wrong in a way that has no name" if mark.counterexample else ""
    return ", ".join(mark.mistakes) or _first_lines(mark.problem or "") or unnamed


def _first_lines(text: str) -> str:
    first, *rest = clipped(text).split("\n")
    return f"{first} {rest[0]}" if rest and first.endswith(":") else first
