"""One search at a time: its stacks, and the null-window passes that close in on a value, as in MTD(f)."""

from collections.abc import Generator

from ..engine import SearchResult, Stopped
from ..form.program import StopReason
from .kernel import Kernel
from .kernels.game import Key
from .kernels.search import DONE, NO_FRAMES, NO_MOVES, Frame, Move, Search
from .kernels.transposition import TranspositionTable
from .memory import Pages
from .subset import size_of, view

_FIRST_ROOM = 256
# Stepping from the last value is quickest when that is near. After so many passes, halve the range.
_STEPPING_PASSES = 12


class Machine:
    """Its generators yield whenever the kernel's `run` is to be called, and are sent what that returned."""

    def __init__(self, kernel: Kernel, top: int) -> None:
        self._top = top
        self._key, self._frame, self._move = kernel[Key], kernel[Frame], kernel[Move]
        self.search = kernel[Search]()
        self.table = self.search.table = kernel[TranspositionTable]()
        self._use_frames(Pages(_FIRST_ROOM * size_of(self._frame)))
        self._use_moves(Pages(_FIRST_ROOM * size_of(self._move)))

    def _use_frames(self, pages: Pages) -> None:
        self._frames, self.search.frames = pages, view(self._frame, pages.bytes)
        self.search.frame_room = len(pages.bytes) // size_of(self._frame)
        self._root, self._child = self.search.frames[0], self.search.frames[1]

    def _use_moves(self, pages: Pages) -> None:
        self._moves, self.search.moves = pages, view(self._move, pages.bytes)
        self.search.move_room = len(pages.bytes) // size_of(self._move)

    def prepare(self, fuel: int, shared: bool) -> None:
        self.search.fuel, self.table.shared, self.table.used = fuel, shared, 0

    def finding(self, question: int, key: int, whole_line: bool) -> Generator[None, int, SearchResult]:
        before = self.search.nodes
        low, high, goal, passes = -self._top, self._top, 1, 0
        line: list[int] = []
        while low < high:
            value = yield from self._pass(question, line, key, goal)
            low, high = (value, high) if value >= goal else (low, value)
            passes += 1
            goal = max(value, low + 1) if passes < _STEPPING_PASSES else (low + high + 1) // 2
        nodes, goal = self.search.nodes - before, low
        while whole_line or not line:
            yield from self._pass(question, line, key, goal)
            if (child := self._chosen(goal)) is None:
                break
            goal, key = -goal if (key ^ child) & 1 else goal, child
            line.append(key)
        return SearchResult(low, line, nodes)

    def _pass(self, question: int, line: list[int], key: int, goal: int) -> Generator[None, int, int]:
        search = self.search
        search.depth, self._root.key, self._root.goal = 0, self._key(key), goal
        while (status := (yield)) != DONE:
            if status == NO_FRAMES:
                self._use_frames(self._frames.grown(2 * len(self._frames.bytes)))
            elif status == NO_MOVES:
                self._use_moves(self._moves.grown(2 * search.result * size_of(self._move)))
            elif status > 0:
                path = [int(search.frames[depth].key) for depth in range(1, search.depth + 1)]
                raise Stopped(StopReason(status), question, line + path)
        return search.result

    def _chosen(self, goal: int) -> int | None:
        """The result of the move that reached the goal, if that took a search."""
        return int(self._child.key) if self._root.next > 0 and self.search.result >= goal else None
