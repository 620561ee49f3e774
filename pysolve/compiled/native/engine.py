"""Runs searches in slices, between which Python checks the limits and lets the table grow."""

import math
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from pysolve.model.limits import Budget, budget

from ..engine import Engine, SearchResult
from ..form.program import Program
from .emitter import game_kernel
from .kernels import search, transposition
from .machine import Machine
from .memory import Pages, Table
from .subset import size_of, view

_SLICE_SECONDS = 0.03
_LEAST_FUEL = 64
_OPTIMISING_SECONDS_AN_INSTRUCTION = 4e-5


class NativeEngine(Engine):
    def __init__(self, program: Program, threads: int, interpreted: bool = False) -> None:
        """If `interpreted`, CPython runs the search, where a debugger can follow it."""
        # Most games are over before optimising would be, so that waits until they have taken as long.
        kernel = self._kernel = game_kernel(program, search, "python" if interpreted else "quick")
        self._patience = math.inf if interpreted else _OPTIMISING_SECONDS_AN_INSTRUCTION * kernel.size
        self._run = kernel[search.run]
        self._machines = [Machine(kernel, program.top) for _ in range(threads)]
        self._fuel = _LEAST_FUEL
        self.close()

    def close(self) -> None:
        self.table = Table(size_of(self._kernel[transposition.Entry]))
        self._attach_table()

    def _attach_table(self) -> None:
        entries = view(self._kernel[transposition.Entry], self.table.pages.bytes)
        for machine in self._machines:
            machine.table.entries, machine.table.shift = entries, self.table.shift

    def _rehash(self, old: Pages, start: int, end: int, new: Pages, shift: int) -> None:
        entry, table = self._kernel[transposition.Entry], self._kernel[transposition.TranspositionTable]()
        table.entries, table.shift = view(entry, new.bytes), shift
        self._kernel[search.rehash](view(entry, old.bytes), start, end, table)

    def search(self, keys: Sequence[int], whole_line: bool, in_parallel: bool = False) -> list[SearchResult]:
        findings: dict[int, SearchResult] = {}
        questions = iter(enumerate(keys))
        machines = self._machines[: len(keys) if in_parallel else 1]
        running = {machine: _work(machine, questions, whole_line, findings) for machine in machines}
        running = {machine: work for machine, work in running.items() if next(work, False) is None}
        limits = budget()
        if len(running) > 1:
            with ThreadPoolExecutor(len(running)) as threads:
                while len(running) > 1:
                    self._slice(running, limits, threads)
        while running:
            self._slice(running, limits, None)
        return [findings[number] for number in range(len(keys))]

    def _slice(
        self,
        running: dict[Machine, Generator[None, int, None]],
        limits: Budget,
        threads: ThreadPoolExecutor | None,
    ) -> None:
        """Threads share the table, so they all stop before it grows."""
        if self._patience < 0:
            self._kernel.compile("fast")
            self._patience = math.inf
        if self.table.make_room(self._rehash):
            self._attach_table()
        machines, started = list(running), time.monotonic()
        for machine in machines:
            machine.prepare(min(self._fuel, self.table.entries // 2), threads is not None)
        before = sum(machine.search.nodes for machine in machines)
        statuses = list((threads.map if threads else map)(self._run, [each.search for each in machines]))
        seconds = time.monotonic() - started
        self._patience -= seconds
        if seconds > _SLICE_SECONDS:
            self._fuel = max(_LEAST_FUEL, self._fuel * 3 // 4)
        elif any(machine.search.fuel <= 0 for machine in machines):
            self._fuel = min(self._fuel * 5 // 4, self.table.entries)
        self.table.used += sum(machine.table.used for machine in machines)
        entered = sum(machine.search.nodes for machine in machines) - before
        self.table.searched += entered
        limits.tick(entered)
        for machine, status in zip(machines, statuses, strict=True):
            try:
                running[machine].send(status)
            except StopIteration:
                del running[machine]


def _work(
    machine: Machine,
    questions: Iterator[tuple[int, int]],
    whole_line: bool,
    findings: dict[int, SearchResult],
) -> Generator[None, int, None]:
    for number, key in questions:
        findings[number] = yield from machine.finding(number, key, whole_line)
