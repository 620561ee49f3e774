"""A piece of a test, as it goes to another machine, and what that machine does with it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..engine import Stopped
from ..form.program import StopReason
from .kernel import Kernel
from .machine import Level, Style
from .team import Team

# An unfinished piece is split only at positions that took this share of it, so that the parts are not tiny.
_WORTH_SPLITTING = 1 / 8


@dataclass(frozen=True)
class Piece:
    key: int
    goal: int
    fuel: int
    style: Style
    # Entries that others have found, and the least work that one must save to be worth sending back.
    news: bytes
    least_work: int


@dataclass
class Report:
    """It has a value, or trouble at the end of a path, or else the stack at which the fuel ran out."""

    news: bytes
    # Since the last report, so that pieces which were called off count too.
    nodes: int
    fuel: int
    value: int | None = None
    trouble: tuple[StopReason, list[int]] | None = None
    stack: list[Level] = field(default_factory=list)


class Searcher:
    """One machine's table, which it keeps from piece to piece."""

    def __init__(self, kernel: Kernel, threads: int) -> None:
        self.team = Team(kernel, threads, Style())
        self._nodes = self._fuel = 0

    def search(self, piece: Piece, on_slice: Callable[[], None] = lambda: None) -> Report:
        """`on_slice` may raise, to call the piece off."""
        self.begin(piece)
        self.team.on_slice = on_slice
        report = self.go_on(piece.fuel)
        assert report
        return report

    def begin(self, piece: Piece) -> None:
        team = self.team
        team.adopt(piece.style)
        team.absorb(piece.news)
        team.keep_journal(piece.least_work)
        team.begin(piece.key, piece.goal)
        self._end, self._first_node = team.fuel + piece.fuel, team.nodes

    def go_on(self, fuel: int) -> Report | None:
        """None if the piece is neither done nor out of its own fuel."""
        team, trouble, verdict = self.team, None, None
        try:
            verdict = team.go_on(min(fuel, self._end - team.fuel))
        except Stopped as stop:
            trouble = stop.trouble, list(stop.path)
        if not (verdict or trouble) and team.fuel < self._end:
            return None
        report = Report(team.journal(), team.nodes - self._nodes, team.fuel - self._fuel, trouble=trouble)
        self._nodes, self._fuel = team.nodes, team.fuel
        if verdict:
            report.value = verdict.value
        elif not trouble:
            report.stack = stack_of(team, team.nodes - self._first_node)
        return report


def stack_of(team: Team, entered: int) -> list[Level]:
    """Where to split a test that is unfinished after so many positions."""
    return team.machines[0].stack(int(entered * _WORTH_SPLITTING / team.threads))
