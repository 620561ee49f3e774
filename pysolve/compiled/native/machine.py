"""One search at a time in machine code: its stacks, and the passes that close in on a value."""

import ctypes
import struct
import sys
from collections.abc import Generator

from ..engine import Finding, Stopped
from ..form.program import Trouble
from .memory import Pages, Table

_DONE, _NO_FRAMES, _NO_MOVES = 0, -2, -3
_FRAME_HEAD = struct.Struct("6q")
_FIRST_ROOM = 256
# Stepping from the last value is quickest when that is near. After so many passes, halve the range.
_STEPPING_PASSES = 12
_FIELDS = "depth nodes fuel frames frame_room moves move_room table shift shared used result"


class _Registers(ctypes.Structure):
    """As %Machine in search.ll."""

    _fields_ = tuple((name, ctypes.c_int64) for name in _FIELDS.split())


class Machine:
    """Its generators yield whenever `@run` is to be called, and are sent what that returned."""

    def __init__(self, key_words: int, top: int) -> None:
        self._top = top
        self._key_bytes = 8 * key_words
        self._frame_bytes, self._move_bytes = _FRAME_HEAD.size + self._key_bytes, 8 + self._key_bytes
        self._frames, self._moves = (
            Pages(_FIRST_ROOM * self._frame_bytes),
            Pages(_FIRST_ROOM * self._move_bytes),
        )
        self.registers = _Registers()
        self.address = ctypes.addressof(self.registers)

    def prepare(self, table: Table, fuel: int, shared: bool) -> None:
        registers = self.registers
        registers.frames, registers.frame_room = (
            self._frames.address,
            len(self._frames.bytes) // self._frame_bytes,
        )
        registers.moves, registers.move_room = self._moves.address, len(self._moves.bytes) // self._move_bytes
        registers.table, registers.shift, registers.shared = table.pages.address, table.shift, shared
        registers.fuel, registers.used = fuel, 0

    def finding(self, question: int, key: int, whole_line: bool) -> Generator[None, int, Finding]:
        before = self.registers.nodes
        low, high, goal, passes = -self._top, self._top, 1, 0
        line: list[int] = []
        while low < high:
            value = yield from self._pass(question, line, key, goal)
            low, high = (value, high) if value >= goal else (low, value)
            passes += 1
            goal = max(value, low + 1) if passes < _STEPPING_PASSES else (low + high + 1) // 2
        nodes, goal = self.registers.nodes - before, low
        while whole_line or not line:
            yield from self._pass(question, line, key, goal)
            if (child := self._chosen(goal)) is None:
                break
            goal, key = -goal if (key ^ child) & 1 else goal, child
            line.append(key)
        return Finding(low, line, nodes)

    def _pass(self, question: int, line: list[int], key: int, goal: int) -> Generator[None, int, int]:
        registers = self.registers
        root = _FRAME_HEAD.pack(goal, 0, 0, 0, 0, 0) + key.to_bytes(self._key_bytes, sys.byteorder)
        self._frames.bytes[: self._frame_bytes] = root
        registers.depth = 0
        while (status := (yield)) != _DONE:
            if status == _NO_FRAMES:
                self._frames = self._frames.grown(2 * len(self._frames.bytes))
            elif status == _NO_MOVES:
                self._moves = self._moves.grown(2 * registers.result * self._move_bytes)
            elif status > 0:
                raise Stopped(
                    Trouble(status), question, [*line, *map(self._key_at, range(1, registers.depth + 1))]
                )
        return int(registers.result)

    def _chosen(self, goal: int) -> int | None:
        """The result of the move that reached the goal, if that took a search."""
        _, first, following, *_ = _FRAME_HEAD.unpack_from(self._frames.bytes)
        return self._key_at(1) if following > first and self.registers.result >= goal else None

    def _key_at(self, depth: int) -> int:
        end = (depth + 1) * self._frame_bytes
        return int.from_bytes(self._frames.bytes[end - self._key_bytes : end], sys.byteorder)
