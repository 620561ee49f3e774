"""Answers from a tablebase file."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from pysolve.model.errors import InputError, Location, NotApplicable, describe_play
from pysolve.model.place import Place
from pysolve.model.rules import Rules
from pysolve.tablebase.checker import Flaw
from pysolve.tablebase.file import TablebaseFile
from pysolve.tablebase.solver import TableSolver
from pysolve.tablebase.table import SavedTable


class SavedSolver(TableSolver):
    algorithm = "tablebase"

    def __init__(self, file: TablebaseFile, rules: Rules, identity: Mapping[str, Any]) -> None:
        self.table = SavedTable(file, rules, identity)

    def table_for(self, places: Sequence[Place]) -> tuple[SavedTable, int]:
        for place in places:
            if self.table.entry(place.state) is None:
                start = self.table.file.description["game"]
                message = (
                    f"this position is not in {self.table.file.name}, as play from its start cannot reach it"
                )
                raise NotApplicable(message, hint=f"it was made for {start}", moves=place.played() or None)
        return self.table, 0

    def flawed(self, flaw: Flaw) -> Exception:
        message = f"this tablebase disagrees with the rules: {flaw.reason}"
        hint = f"that position is reached by: {describe_play(flaw.moves)}. Make the tablebase again"
        return InputError(message, Location(self.table.file.name), hint)


class NamedSolver(SavedSolver):
    """A game keeps its solvers, so this one opens its file again when that has been replaced."""

    def __init__(self, path: str, rules: Rules, identity: Mapping[str, Any]) -> None:
        self._path, self._given, self._opened = path, (rules, identity), _stamp(path)
        super().__init__(TablebaseFile(path), rules, identity)

    def table_for(self, places: Sequence[Place]) -> tuple[SavedTable, int]:
        if (stamp := _stamp(self._path)) != self._opened:
            self.table, self._opened = SavedTable(TablebaseFile(self._path), *self._given), stamp
        return super().table_for(places)


def _stamp(path: str) -> tuple[int, ...] | None:
    with suppress(OSError, ValueError):
        status = os.stat(path)
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None
