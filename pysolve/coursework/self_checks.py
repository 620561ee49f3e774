"""An assignment file for students: it grades like the real one, and holds none of its secrets."""

import json
import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pysolve.api.loading import open_source
from pysolve.coursework.assignment import RECORD, read_assignment
from pysolve.coursework.pages import make_folder
from pysolve.coursework.record import random_plays, record_text
from pysolve.host.files import write_whole
from pysolve.model.errors import InputError, Location, NotApplicable
from pysolve.model.limits import limited
from pysolve.model.numbers import counted
from pysolve.model.source import read_source

# What students may see. The rest speaks of the class, or of files that only the lecturer has.
_SHOWN = (
    *("kind", "file", "partial", "slip", "unpruned", "weights", "timeout", "memory", "output", "sandbox"),
    *("algorithm", "cutoff", "value_for", "depth_limit", "extra_turns", "trees"),
    *("params", "state", "player", "positions"),
)
_HAND_OUT = "hand out a copy of the assignment with another seed"


@dataclass(frozen=True)
class SelfCheck:
    """`needs` is the game file that students must keep beside it, if they must."""

    file: Path
    holds: str
    needs: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {"file": str(self.file), "holds": self.holds, "needs": self.needs}

    def __str__(self) -> str:
        beside = f", with {self.needs} beside it" if self.needs else ""
        return (
            f"to hand out: {self.file}{beside}\nit holds {self.holds}\n"
            f"students run: pysolve grade {self.file.name} THEIR_FILE"
        )


def selfcheck(
    assignment: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> SelfCheck:
    """Write the self-check for an assignment. Keywords mirror the command's options."""
    path, target = Path(assignment), Path(output)
    task = read_assignment(path)
    if task.kind not in ("search", "rules", "strategy"):
        hint = "a trace can only be checked against its key" if task.kind == "trace" else _HAND_OUT
        raise NotApplicable(f"a {task.kind} assignment has no self-check", hint=hint)
    if task.game and task.game[1] == RECORD:
        raise InputError("this is a self-check already", Location(str(path)))
    if target.resolve() in (path.resolve(), task.game and task.game[0].path and task.game[0].path.resolve()):
        raise InputError("the self-check would replace a file of the assignment", Location(str(target)))
    given = tomllib.loads(read_source(path).text)
    keys: dict[str, Any] = {"version": 1, "title": f"Self-check for {task.title}"} | {
        k: given[k] for k in _SHOWN if k in given
    }
    needs = None
    if task.game and task.kind != "rules":
        own = (path.parent / given["game"]).exists()
        keys["game"] = Path(given["game"]).name if own else given["game"]
        needs = keys["game"] if own else None
    if task.game is None or task.kind == "search":
        # Its own seed must not give the real one away.
        keys["seed"] = -1 if task.seed != -1 else -2
        holds = "the settings, with other trees than those that are graded"
    elif task.kind == "strategy":
        holds = "the settings, and no strategy"
    else:
        with limited(timeout, memory), open_source(*task.game, task.setup) as game:
            plays = random_plays(game._session.rules, f"self-check {task.seed}")
            keys["record"] = record_text(game._session.rules, plays)
        # Any other start is written in the terms of the reference.
        if not str(keys.get("state")).startswith("initial_state("):
            keys.pop("state", None)
        positions = counted(len({state for play in plays for state, _ in play}), "position")
        holds = f"the moves and endings of {positions} from random plays, and no rules"
    text = "".join(f"{key} = {_toml(value)}\n" for key, value in keys.items())
    write_whole(make_folder(target.parent) / target.name, text)
    return SelfCheck(target, holds, needs)


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_toml(key)} = {_toml(each)}' for key, each in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")
