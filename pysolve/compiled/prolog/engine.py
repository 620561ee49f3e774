"""The compiled search in Prolog workers of its own."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from contextvars import Context

from pysolve.bridge.codec import Atom
from pysolve.bridge.worker import Worker
from pysolve.model.errors import PysolveError
from pysolve.model.limits import Budget, budget, limited
from pysolve.model.source import Source

from ..engine import Engine, SearchResult, Stopped
from ..form.program import Program, StopReason
from .emitter import program_text

_BATCH = 500
_POLL_SECONDS = 0.05
_LEAST_MEMORY = 2**26
# Another worker takes as long to start as this many positions take to search.
_NODES_WORTH_SHARING = 30_000


class _Searcher:
    """One worker with its table. It starts on first use."""

    def __init__(self, text: str, source: Source) -> None:
        self.worker, self._text, self._loaded = Worker(source), text, False

    def close(self) -> None:
        self.worker.close()

    def search(self, keys: Sequence[int], whole_line: bool) -> list[SearchResult]:
        if not self._loaded:
            self.worker.prepare("compiled", "load_form", self._text)
            self._loaded = True
        findings: list[SearchResult] = []
        length = Atom("whole" if whole_line else "first")
        for start in range(0, len(keys), _BATCH):
            for reply in self.worker.call("compiled", "findings", list(keys[start : start + _BATCH]), length):
                if len(reply) == 2:
                    raise Stopped(StopReason(reply[0]), len(findings), reply[1])
                findings.append(SearchResult(*reply))
        return findings


class PrologEngine(Engine):
    def __init__(self, program: Program, source: Source, workers: int = 1) -> None:
        self._text, self._source, self._workers = program_text(program), source, workers
        self.main = _Searcher(self._text, source)
        self._nodes = 0

    def close(self) -> None:
        self.main.close()

    def search(self, keys: Sequence[int], whole_line: bool, in_parallel: bool = False) -> list[SearchResult]:
        found: dict[int, SearchResult] = {}
        helpers = min(self._workers - 1, len(keys) - 1, budget().memory // _LEAST_MEMORY)
        if in_parallel and helpers > 0 and self._nodes >= _NODES_WORTH_SHARING:
            self._share(keys, whole_line, helpers, found)
        # What went wrong in parallel is tried again here, where its error can be raised.
        rest = [number for number in range(len(keys)) if number not in found]
        try:
            found.update(zip(rest, self.main.search([keys[n] for n in rest], whole_line), strict=True))
        except Stopped as stop:
            raise Stopped(stop.trouble, rest[stop.question], stop.path) from None
        self._nodes += sum(finding.nodes for finding in found.values())
        return [found[number] for number in range(len(keys))]

    def _share(
        self, keys: Sequence[int], whole_line: bool, helpers: int, found: dict[int, SearchResult]
    ) -> None:
        """The extra workers divide the memory limit between them, and end with the question."""
        limits, questions, budgets = budget(), iter(range(len(keys))), list[Budget]()

        def work(searcher: _Searcher, memory: int, questions: Iterator[int]) -> None:
            with limited(limits.timeout, memory) as own, suppress(PysolveError, Stopped):
                budgets.append(own)
                for number in questions:
                    (found[number],) = searcher.search([keys[number]], whole_line)

        def assist() -> None:
            with closing(_Searcher(self._text, self._source)) as searcher:
                work(searcher, limits.memory // helpers, questions)

        with ThreadPoolExecutor(1 + helpers) as threads:
            running = [threads.submit(Context().run, work, self.main, limits.memory, questions)]
            running += [threads.submit(Context().run, assist) for _ in range(helpers)]
            counted = 0
            try:
                while wait(running, _POLL_SECONDS).not_done:
                    total = sum(own.positions for own in budgets)
                    limits.tick(total - counted)
                    counted = total
            finally:
                while wait(running, 0).not_done:
                    for own in budgets:
                        own.deadline = 0
                    wait(running, _POLL_SECONDS)
        for task in running:
            task.result()
