"""What must hold of every kind of assignment, on everything that it takes."""

import grader_laws as laws
import pytest
from coursework_tools import write

from pysolve.coursework.assignment import WEIGHTS, read_assignment
from pysolve.coursework.grading import grade_one
from pysolve.coursework.submissions import read_submissions

# Each kind: what makes an assignment and work for it, what from, and those that every run tries.
KINDS = {
    "rules": (laws.rules_assignment, laws.GAMES, {"grundy.pl"}),
    "strategy": (laws.strategy_assignment, laws.GAMES, {"nim.game"}),
    "player": (
        laws.player_assignment,
        ["nim.game", "kalah.game", "hex.game", "grundy.pl", "pong_hau_ki.pl", "treblecross.kif"],
        set(),
    ),
    "search": (
        laws.search_assignment,
        ["alphabeta", "alphabeta equal", "alphabeta strict", "minimax"],
        set(),
    ),
    "trace": (
        laws.trace_assignment,
        [f"{cutoff} {seed}" for cutoff in ("either", "equal", "strict") for seed in range(4)],
        {"strict 1", "either 0"},
    ),
}


def test_every_kind_has_a_row():
    assert KINDS.keys() == WEIGHTS.keys()


@pytest.mark.parametrize(
    ("make", "variant"),
    [
        pytest.param(make, each, id=f"{kind}-{each}", marks=[pytest.mark.slow] * (each not in quick))
        for kind, (make, variants, quick) in KINDS.items()
        for each in variants
    ],
)
def test_work_loses_marks_exactly_when_it_is_wrong(make, variant, tmp_path):
    made = make(variant, tmp_path)
    if made is None:
        pytest.skip("this kind does not take the game")
    task = read_assignment(write(tmp_path, "task.toml", made[0]))
    for number, work in enumerate(made[1]):
        for name, content in work.files.items():
            write(tmp_path, f"{number}/student01/{name}", content)
        mark = grade_one((task, *read_submissions(tmp_path / str(number))))
        said = f"{number}: {list(work.files)}\n{mark}"
        assert mark.graded and not mark.problem, said
        assert (mark.score < mark.max_score, bool(mark.counterexample)) == (work.wrong, work.wrong), said
        if work.wrong:
            print(said)
            work.replay(mark.counterexample)
