"""One test, split over machines that share no memory.

The top of its tree is kept here, and the leaves go out as pieces. A piece that runs out of fuel comes back
as its stack, which is grafted on. The leaves that are likeliest to be needed go first, so that younger
brothers mostly wait for the eldest. Entries that took much work are passed on to the other machines.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from pysolve.model.limits import budget

from ..engine import Stopped
from ..form.program import StopReason
from .machine import Level, Verdict
from .pieces import Piece, Report
from .team import Team

# About a second of one core.
PIECE_FUEL = 40_000_000
# With two machines, entries are passed on that took about 2**9 positions. With more, fewer are.
_LEAST_WORK = 8
_FIRST_NEWS = 2**18
# A leaf that is less likely than this to be needed is not worth a machine.
_LEAST_NEED = 0.02
# That a move fails, where the mover is expected to succeed and where not. Each failure is a sign of more.
_FAILS_WHEN_HOPEFUL, _FAILS_WHEN_NOT, _DOUBT_LEFT = 0.15, 0.85, 0.55


class Crew(Protocol):
    """Machines, by name. Each has at most one piece at a time."""

    def present(self) -> Sequence[str]:
        """Those that can be given work. The piece of any other is lost."""

    def give(self, worker: str, piece: Piece) -> None: ...

    def call_off(self, worker: str) -> None: ...

    def reports(self) -> Iterator[tuple[str, Report | None]]:
        """Those that come in the next moment. None means that the piece must be given out again."""


@dataclass(eq=False)
class _Node:
    key: int
    goal: int
    parent: "_Node | None" = None
    # Whether the move that led here passed the turn.
    passed: bool = False
    best: int = 0
    failures: int = 0
    # Its moves that have no value yet. A leaf has none.
    children: list["_Node"] = field(default_factory=list)
    # Who last searched it, and so has its entries.
    worker: str | None = None

    def lineage(self) -> Iterator["_Node"]:
        node: _Node | None = self
        while node:
            yield node
            node = node.parent


class Splitter:
    """The team's own table gets the entries that are passed on, for checkpoints and for the line of play."""

    def __init__(self, crew: Crew, team: Team, canonical: Callable[[int], int]) -> None:
        self._crew, self._team, self._canonical = crew, team, canonical
        self._running: dict[str, _Node] = {}
        self._unsent: dict[str, list[bytes]] = {}
        self._root = _Node(0, 0)

    def begin(self, key: int, goal: int, stack: Sequence[Level]) -> None:
        self._call_off(self._root)
        self._root = _Node(key, goal)
        self._graft(self._root, stack, None)

    def go_on(self, fuel: int) -> Verdict | None:
        """As a team's. The fuel that counts is that of one machine, on average."""
        team, end = self._team, self._team.fuel + fuel
        while team.fuel < end:
            present = self._crew.present()
            for lost in self._unsent.keys() - present:
                self._running.pop(lost, None)
                del self._unsent[lost]
            self._hand_out([worker for worker in present if worker not in self._running], len(present))
            for worker, report in self._crew.reports():
                node = self._running.pop(worker)
                if report and (verdict := self._hear(worker, node, report, len(present))):
                    return verdict
            budget().tick(0)
            team.on_slice()
        return None

    def _hand_out(self, idle: list[str], workers: int) -> None:
        leaves = self._leaves(len(idle)) if idle else []
        for leaf in sorted(leaves, key=lambda leaf: leaf.worker not in idle):
            worker = leaf.worker if leaf.worker in idle else idle[0]
            idle.remove(worker)
            news = self._unsent[worker] if worker in self._unsent else [self._team.harvest(_FIRST_NEWS)]
            self._unsent[worker], self._running[worker] = [], leaf
            least_work = _LEAST_WORK + workers.bit_length()
            self._crew.give(
                worker, Piece(leaf.key, leaf.goal, PIECE_FUEL, self._team.style, b"".join(news), least_work)
            )

    def _leaves(self, most: int) -> list[_Node]:
        """Those that nobody is searching, by how likely they are to be needed, and then from the left."""
        found, pending = [], [(self._root, 1.0, 0.5)]
        while pending:
            node, need, fails = pending.pop()
            if not node.children:
                found.append((need, node))
            doubt, below = (1 - fails) * _DOUBT_LEFT**node.failures, []
            for child in node.children:
                if need < _LEAST_NEED:
                    break
                hopeful = (doubt < 0.5) == child.passed
                below.append((child, need, _FAILS_WHEN_HOPEFUL if hopeful else _FAILS_WHEN_NOT))
                need, doubt = need * (1 - doubt), doubt * _DOUBT_LEFT
            pending += reversed(below)
        taken, leaves = {self._canonical(node.key) for node in self._running.values()}, list[_Node]()
        for _, leaf in sorted(found, key=lambda each: -each[0]):
            if len(leaves) < most and (key := self._canonical(leaf.key)) not in taken:
                taken.add(key)
                leaves.append(leaf)
        return leaves

    def _hear(self, worker: str, node: _Node, report: Report, workers: int) -> Verdict | None:
        self._team.nodes += report.nodes
        self._team.fuel += report.fuel // workers
        self._spread(report.news, worker)
        budget().tick(report.nodes)
        if report.trouble:
            raise Stopped(report.trouble[0], 0, self._path(node) + report.trouble[1])
        if report.value is None:
            self._graft(node, report.stack, worker)
            return None
        return self._settle(node, report.value)

    def _path(self, node: _Node) -> list[int]:
        return [self._canonical(each.key) for each in node.lineage()][-2::-1]

    def _spread(self, news: bytes, source: str | None) -> None:
        self._team.absorb(news)
        for worker, unsent in self._unsent.items():
            if worker != source:
                unsent.append(news)

    def _graft(self, node: _Node, stack: Sequence[Level], worker: str | None) -> None:
        above = {each.key for each in node.lineage() if each is not node}
        for level in stack:
            # A cycle that is longer than a piece shows only here.
            if level.key in above:
                raise Stopped(StopReason.CYCLE, 0, self._path(node))
            above.add(level.key)
            node.key, node.best, node.failures = level.key, level.best, level.failures
            for key in level.moves:
                passed = bool((key ^ node.key) & 1)
                node.children.append(_Node(key, 1 - node.goal if passed else node.goal, node, passed))
            node = node.children[0]
        node.worker = worker

    def _settle(self, node: _Node, value: int) -> Verdict | None:
        """Hand a leaf's value up, as far as it decides positions."""
        assert node.parent, "the root is split before any piece goes out"
        child = node
        while parent := node.parent:
            self._spread(self._team.entry_for(self._canonical(node.key), value, value >= node.goal), None)
            parent.children.remove(node)
            parent.best = max(parent.best, -value if node.passed else value)
            if parent.best < parent.goal and parent.children:
                parent.failures += 1
                return None
            self._call_off(parent)
            child, node, value = node, parent, parent.best
        return Verdict(value, self._canonical(child.key) if value >= node.goal else None)

    def _call_off(self, decided: _Node) -> None:
        for worker, node in list(self._running.items()):
            if decided in node.lineage():
                del self._running[worker]
                self._crew.call_off(worker)
