"""The workers of a Dask cluster, as the machines that one native solve is split over.

A piece runs in the worker's own process, which keeps its machine code and its table from piece to piece.
"""

import pickle
import secrets
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any

from pysolve import __version__
from pysolve.formats.gdl.description import Description
from pysolve.host.dask import Workers, connected, connection_lost
from pysolve.host.pool import POLL_SECONDS
from pysolve.language.tree import Game
from pysolve.model.errors import EngineError, PysolveError
from pysolve.model.limits import budget, limited

from ..form.compiler import compile_game
from ..gdl.compiler import compile_description
from .emitter import game_kernel
from .kernels import search
from .pieces import Piece, Report, Searcher

_SECONDS_BETWEEN_ROLL_CALLS = 0.5
# A worker frees its table after this long without a piece, in case the command was killed.
_IDLE_SECONDS = 120.0
# Dask restarts a worker that nears its own limit.
_SHARE_OF_WORKER = 0.6


@dataclass(frozen=True)
class _Task:
    version: str
    solve: str
    # Pickled apart, so that a worker unpickles the rules only once.
    rules: bytes
    memory: int
    piece: Piece


@contextmanager
def dask_crew(address: str, game: Game | Description, trust_symmetry: bool) -> Iterator["DaskCrew"]:
    with connected(address) as client:
        crew = DaskCrew(client, address, pickle.dumps((game, trust_symmetry)))
        try:
            yield crew
        finally:
            crew.close()


class DaskCrew:
    def __init__(self, client: Any, address: str, rules: bytes) -> None:
        self._client, self._address, self._rules = client, address, rules
        self._solve = secrets.token_hex(8)
        self._workers = Workers(address)
        self._futures: dict[str, Any] = {}
        self._used: set[str] = set()
        self._finished: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        self._next_roll_call = 0.0

    def present(self) -> Sequence[str]:
        if self._client.status != "running":
            raise connection_lost(self._address)
        if time.monotonic() > self._next_roll_call:
            self._workers.call_roll(self._client)
            self._next_roll_call = time.monotonic() + _SECONDS_BETWEEN_ROLL_CALLS
        for worker in self._futures.keys() - self._workers.usable:
            self.call_off(worker)
        return sorted(self._workers.usable)

    def give(self, worker: str, piece: Piece) -> None:
        task = _Task(__version__, self._solve, self._rules, budget().memory, piece)
        # As bytes, which Dask neither looks into nor needs pysolve for.
        future = self._client.submit(_search, pickle.dumps(task), workers=[worker], pure=False)
        self._futures[worker] = future
        self._used.add(worker)
        future.add_done_callback(lambda _: self._finished.put((worker, future)))

    def call_off(self, worker: str) -> None:
        self._futures.pop(worker).release()

    def reports(self) -> Iterator[tuple[str, Report | None]]:
        try:
            worker, future = self._finished.get(timeout=POLL_SECONDS)
        except Empty:
            return
        if self._futures.get(worker) is future:
            report = self._report(worker, future)
            self.call_off(worker)
            yield worker, report

    def _report(self, worker: str, future: Any) -> Report | None:
        from distributed import KilledWorker

        try:
            report: Report = future.result(timeout=_SECONDS_BETWEEN_ROLL_CALLS * 10)
            return report
        except (KilledWorker, CancelledError):
            pass
        except Exception as error:
            if future.status == "error":
                self._workers.rule_out(
                    worker, error.message if isinstance(error, PysolveError) else str(error)
                )
        self._next_roll_call = 0.0
        return None

    def close(self) -> None:
        from distributed import fire_and_forget

        # The scheduler may have gone.
        with suppress(Exception):
            for worker in list(self._futures):
                self.call_off(worker)
            for worker in self._used & self._workers.usable:
                fire_and_forget(self._client.submit(_forget, self._solve, workers=[worker], pure=False))


@dataclass
class _Kept:
    """What a worker keeps of one solve."""

    # A piece that was called off may still be running when the next one starts.
    lock: threading.Lock = field(default_factory=threading.Lock)
    searcher: Searcher | None = None
    expiry: threading.Timer | None = None


_kept: dict[str, _Kept] = {}


def _search(pickled: bytes) -> Report:
    from distributed import get_worker

    task: _Task = pickle.loads(pickled)
    if task.version != __version__:
        raise EngineError(f"it has version {__version__}, not {task.version}")
    worker = get_worker()
    own = worker.state.tasks[worker.get_current_task()]

    def stop_if_called_off() -> None:
        # Dask cannot stop a thread, and only marks a task that nobody waits for.
        if own.state == "cancelled":
            raise _CalledOff

    kept = _kept.setdefault(task.solve, _Kept())
    memory = min(task.memory, int((worker.memory_manager.memory_limit or 2**62) * _SHARE_OF_WORKER))
    with kept.lock, limited(memory=memory):
        if kept.expiry:
            kept.expiry.cancel()
        try:
            if not kept.searcher:
                game, trust_symmetry = pickle.loads(task.rules)
                if isinstance(game, Description):
                    program = compile_description(game).for_search()
                else:
                    program = compile_game(game, trust_symmetry=trust_symmetry, native=True)
                kept.searcher = Searcher(game_kernel(program, search), worker.state.nthreads)
            return kept.searcher.search(task.piece, stop_if_called_off)
        except _CalledOff:
            return Report(b"", 0, 0)
        finally:
            kept.expiry = threading.Timer(_IDLE_SECONDS, _forget, [task.solve])
            kept.expiry.daemon = True
            kept.expiry.start()


class _CalledOff(Exception):
    pass


def _forget(solve: str) -> None:
    if (kept := _kept.pop(solve, None)) and kept.expiry:
        kept.expiry.cancel()
