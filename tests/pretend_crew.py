"""Machines that take turns in this process, with fuel for a clock. So a split search repeats exactly."""

import random
from contextlib import contextmanager

from pysolve.compiled.native.pieces import Searcher


class PretendCrew:
    """In each step, every machine that has a piece spends `step` fuel, and is lost with the chance `loss`."""

    def __init__(self, kernel, machines, step, loss=0.0, threads=1):
        self._kernel, self._threads = kernel, threads
        self._step, self._loss, self._chance = step, loss, random.Random(0)
        self._all, self._searchers, self._busy = [], {}, set()
        self.steps = self.pieces = self.called_off = self.lost = 0
        for _ in range(machines):
            self._hire()

    def _hire(self):
        self._all.append(Searcher(self._kernel, self._threads))
        self._searchers[f"machine {len(self._all)}"] = self._all[-1]

    @contextmanager
    def __call__(self):
        yield self
        self._busy.clear()

    @property
    def nodes(self):
        return sum(searcher.team.nodes for searcher in self._all)

    def present(self):
        return list(self._searchers)

    def give(self, worker, piece):
        assert worker not in self._busy
        self._busy.add(worker)
        self._searchers[worker].begin(piece)
        self.pieces += 1

    def call_off(self, worker):
        # It may have been lost a moment ago.
        self._busy.discard(worker)
        self.called_off += 1

    def reports(self):
        assert self._busy, "the search is neither done nor going on"
        self.steps += 1
        for worker in sorted(self._busy):
            if worker not in self._busy:
                continue
            if self._chance.random() < self._loss:
                self._busy.remove(worker)
                del self._searchers[worker]
                self._hire()
                self.lost += 1
            elif report := self._searchers[worker].go_on(self._step):
                self._busy.remove(worker)
                yield worker, report
