"""Runs the checkers over a tablebase file."""

import random
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from pysolve.model.limits import budget
from pysolve.model.place import Place
from pysolve.model.rules import End
from pysolve.tablebase.checker import check_entry, check_table
from pysolve.tablebase.table import SavedTable, Table

if TYPE_CHECKING:
    from pysolve.compiled.form.plain import PlainForm

SAMPLED_POSITIONS = 1000
_LONGEST_PLAY = 200
# Up to this many entries, the interpreter checks them all.
_FEW_ENTRIES = 2000


class Checked(NamedTuple):
    rows: int
    entries: int
    replayed: int
    native: bool


def replay_sample(start: Place, table: Table, positions: int = SAMPLED_POSITIONS) -> int:
    """Hold the entries along seeded random plays to the interpreter. Raises Flaw, or gives their number."""
    chooser, place, length, seen = random.Random(0), start, 0, set()
    for _ in range(0 if isinstance(start.node(), End) else positions):
        budget().tick(0)
        seen.add(place.state)
        onward = [child for child, node, _ in check_entry(place, table.entry) if not isinstance(node, End)]
        place, length = (
            (chooser.choice(onward), length + 1) if onward and length < _LONGEST_PLAY else (start, 0)
        )
    return len(seen)


def check_file(
    start: Place, table: SavedTable, compiled: Callable[[bool], "PlainForm | None"], threads: int
) -> Checked:
    """Raises Flaw, or InputError if it is damaged. `compiled` is told whether to trust the symmetry."""
    file = table.file
    entries = sum(map(file.entries_in, range(file.blocks)))
    if table.packed and entries > _FEW_ENTRIES and (form := compiled(bool(table.assumes))):
        from pysolve.tablebase.native_check import check_natively

        if check_natively(start, table, form, threads):
            return Checked(entries, entries, replay_sample(start, table), native=True)
    for block in range(file.blocks):
        budget().tick(0)
        file.read(block)
    rows = check_table(start, table.entry, table.key)
    if table.packed:
        # That pass saw one position of each symmetry class.
        replay_sample(start, table)
    return Checked(rows, entries, rows, native=False)
