"""Solving a game for every combination of some parameters."""

import math
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from pysolve.api.loading import find_source, open_source
from pysolve.api.outputs import check_output
from pysolve.api.parallel import run_tasks
from pysolve.api.ranges import MAX_ROWS, filled_in, values_of
from pysolve.api.result import Result
from pysolve.api.sweep_table import Sweep, SweepRow
from pysolve.model.definition import Setup
from pysolve.model.errors import EngineError, InputError, LimitReached, PysolveError
from pysolve.model.options import Options
from pysolve.model.source import Source

_SECONDS_BETWEEN_SAVES = 2.0


@dataclass(frozen=True)
class _Question:
    """One row. It carries the text of the rules, as a worker may not see our disk."""

    source: Source
    format: str
    setup: Setup
    after: str | None
    keywords: Mapping[str, Any]


def sweep(
    game: "str | os.PathLike[str]",
    params: Mapping[str, object] | None = None,
    *,
    set: Mapping[str, object] | None = None,
    format: str | None = None,
    state: object | None = None,
    turn: str | None = None,
    convention: str | None = None,
    after: str | None = None,
    output: str | Path | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
    **keywords: Any,
) -> Sweep:
    """Solve for every combination of the values in `params` and `set`. Other keywords are those of `solve`.

    The limits apply to each row. `output` is a CSV file, kept up to date. After Ctrl-C, or the loss of the
    cluster, the finished rows are returned and `stopped` says why.
    """
    if not isinstance(game, str | os.PathLike):
        raise InputError("sweep takes a rules file, or the name of a bundled example")
    options = Options.from_keywords(**keywords)
    common = Setup(state=state, turn=turn, convention=convention)
    source, format = find_source(game, format, common)
    check_output(output, source)
    setups = _setups(common, params or {}, set or {})
    questions = [_Question(source, format, _for_format(setup, format), after, keywords) for setup in setups]
    rows: dict[int, SweepRow] = {}

    def table(stopped: str | None) -> Sweep:
        return Sweep([rows[index] for index in sorted(rows)], len(setups), stopped)

    stopped, next_save = None, time.monotonic() + _SECONDS_BETWEEN_SAVES
    limits: dict[str, Any] = {"jobs": jobs, "cluster": cluster, "timeout": timeout, "memory": memory}
    try:
        with run_tasks(_answer, questions, unit="rows", **limits) as finished:
            for index, outcome in finished:
                rows[index] = _row(setups[index], outcome, options)
                if output is not None and time.monotonic() > next_save and _can_be_replaced(output):
                    table(None).save(output)
                    next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES
    except (KeyboardInterrupt, EngineError) as stop:
        if not rows:
            raise
        stopped = stop.message if isinstance(stop, EngineError) else Sweep.INTERRUPTED
    found = table(stopped)
    if not stopped:
        _raise_common_fault(found)
    if output is not None:
        found.save(output)
    return found


def _setups(common: Setup, params: Mapping[str, object], changes: Mapping[str, object]) -> list[Setup]:
    """The last name runs fastest."""
    axes = [values_of(name, given) for name, given in (*params.items(), *changes.items())]
    if not axes:
        raise InputError("there is nothing to sweep over", hint="give a range, as in -p N=1..60")
    if math.prod(map(len, axes)) > MAX_ROWS:
        raise InputError(f"this sweep is past the limit of {MAX_ROWS:,} rows")
    return [
        replace(
            common,
            params=dict(zip(params, values, strict=False)),
            set=dict(zip(changes, values[len(params) :], strict=True)),
        )
        for values in product(*axes)
    ]


def _for_format(setup: Setup, format: str) -> Setup:
    if format != "prolog":
        return setup
    return replace(setup, params={}, state=filled_in(setup.state, setup.params))


def _answer(question: _Question) -> tuple[Result, list[str]]:
    with open_source(question.source, question.format, question.setup) as game:
        position = game.after(question.after) if question.after else game
        return position.solve(**question.keywords), game.warnings


def _row(setup: Setup, outcome: tuple[Result, list[str]] | PysolveError, options: Options) -> SweepRow:
    params = {**setup.params, **setup.set}
    if not isinstance(outcome, PysolveError):
        return SweepRow(params, *outcome)
    unknown = Result([], None, "unknown", options.engine, options.algorithm, 0, 0.0, reason=outcome.message)
    return SweepRow(params, unknown, [], None if isinstance(outcome, LimitReached) else outcome)


def _raise_common_fault(found: Sweep) -> None:
    """One fault in every row is a fault of the file or the options, and a table of it helps nobody."""
    first = found.rows[0].fault
    if first and all(row.fault and row.fault.message == first.message for row in found.rows):
        raise first


def _can_be_replaced(path: str | Path) -> bool:
    """A pipe would get every draft."""
    return os.path.isfile(path) or not os.path.exists(path)
