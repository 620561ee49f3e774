"""Answers from a table, with no search. Each entry that is used is first held to its successors."""

from abc import abstractmethod
from collections.abc import Sequence

from pysolve.graphs.explore import line_from
from pysolve.model.moves import Move
from pysolve.model.place import Place
from pysolve.model.rules import End, Turn
from pysolve.model.solver import Answer, ReplayMismatch, Solver
from pysolve.model.tempo import NOT_OPPOSED, pacemaker, why_no_distance
from pysolve.tablebase.checker import Entry, Flaw, check_entry, successors_of
from pysolve.tablebase.table import Table


class TableSolver(Solver):
    algorithm = "retrograde"
    # Whether the user asked for distances, and so should hear why there are none.
    quickest = False

    @abstractmethod
    def table_for(self, places: Sequence[Place]) -> tuple[Table, int]:
        """One that has these positions, none of which is an end, and the positions entered to make it."""

    def flawed(self, flaw: Flaw) -> Exception:
        """What it means that an entry does not hold."""
        return ReplayMismatch()

    def solve(self, place: Place) -> Answer:
        return self._answers([place], whole_line=True)[0]

    def solve_each(self, places: Sequence[Place]) -> list[Answer]:
        return self._answers(places, whole_line=False)

    def _answers(self, places: Sequence[Place], whole_line: bool) -> list[Answer]:
        nodes = [place.node() for place in places]
        unended = [place for place, node in zip(places, nodes, strict=True) if not isinstance(node, End)]
        table, entered = self.table_for(unended) if unended else (None, 0)
        answers = []
        for place, node in zip(places, nodes, strict=True):
            if isinstance(node, End):
                answers.append(Answer(node.payoffs, [], 1, self.algorithm, distance=0))
                continue
            assert table is not None
            try:
                answers.append(self._answer(table, place, whole_line))
            except Flaw as flaw:
                raise self.flawed(flaw) from None
            answers[-1].nodes, entered = max(1, entered), 0
        return answers

    def _answer(self, table: Table, place: Place, whole_line: bool) -> Answer:
        line = line_from(place, lambda at, turn: best_move(table, at, turn), whole_line)
        if not (line or table.error):
            check_entry(place, table.entry)
        entry = table.entry(place.state)
        assert entry is not None
        seat = pacemaker(place.rules, entry.values) if table.opposed else None
        answer = Answer(entry.values, line, 1, self.algorithm, assumes=table.assumes, error=table.error)
        answer.status = "approximate" if table.error else "exact"
        answer.distance = None if seat is None else entry.ranks[seat]
        if self.quickest and whole_line and not table.opposed:
            answer.notes = [why_no_distance(place.rules, entry.values) or NOT_OPPOSED]
        return answer


class MadeSolver(TableSolver):
    """For a table that has just been made."""

    quickest = True

    def __init__(self, table: Table) -> None:
        self._table = table

    def table_for(self, places: Sequence[Place]) -> tuple[Table, int]:
        return self._table, 0


def best_move(table: Table, place: Place, turn: Turn) -> Move:
    """The first that keeps the mover's value, with the side that gains hurrying and the other delaying."""
    entry = table.entry(place.state)
    if table.error and entry is not None:
        list(successors_of(place, turn, table.entry))
        if not 0 <= (entry.choice or 0) < len(turn.moves):
            raise Flaw("the entry's move does not exist", place)
        return turn.moves[entry.choice or 0][0]
    following = check_entry(place, table.entry)
    assert entry is not None
    seat = pacemaker(place.rules, entry.values) if table.opposed else None
    seat = turn.player if seat is None else seat

    def is_best(after: Entry) -> bool:
        in_step = not entry.values[seat] or after.ranks[seat] == entry.ranks[seat] - 1
        return after.values[seat] == entry.values[seat] and in_step

    return next(
        move for (move, _), (_, _, after) in zip(turn.moves, following, strict=True) if is_best(after)
    )
