"""The connection to a Dask cluster, and the state of its workers."""

import logging
import os
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from pysolve import __version__
from pysolve.model.errors import EngineError, InputError
from pysolve.model.limits import budget

CONNECT_SECONDS = 10.0
# For a first worker, a replacement, or a sign of life.
WAIT_SECONDS = 20.0
_SECONDS_BEFORE_NOTE = 5.0
SAME_VERSION = f"install pysolve {__version__} and SWI-Prolog on the scheduler and on every worker"


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A Dask client. The loss of the scheduler is reported in one line."""
    with _without_tracebacks(), _connect(address) as client:
        try:
            yield client
        except (CancelledError, OSError):
            raise connection_lost(address) from None


class Workers:
    """Which workers can be given jobs, and what became of the others."""

    def __init__(self, address: str) -> None:
        self.usable: set[str] = set()
        self.silent: set[str] = set()
        self._address = address
        self._troubles: dict[str, str] = {}
        self._faulty: set[str] = set()
        # The scheduler's time of each one's last heartbeat, and ours of when that changed.
        self._heard: dict[str, tuple[float, float]] = {}
        self._last_usable = time.monotonic()
        self._waiting = False
        try:
            self.patience = float(os.environ.get("PYSOLVE_CLUSTER_WAIT") or WAIT_SECONDS)
        except ValueError:
            raise InputError("PYSOLVE_CLUSTER_WAIT must be a number of seconds") from None

    def ask(self, client: Any, question: Callable[..., Any], **arguments: Any) -> Any:
        """A scheduler that hangs counts as lost."""
        return client.sync(question, callback_timeout=max(self.patience, 10), **arguments)

    def call_roll(self, client: Any) -> None:
        self.roll_call(self.ask(client, client.scheduler.identity)["workers"])

    def roll_call(self, present: Mapping[str, Any]) -> None:
        now = time.monotonic()
        for worker in self._heard.keys() - present.keys():
            self.report(worker, "has left the cluster")
            del self._heard[worker]
        for worker, facts in present.items():
            if worker not in self._heard or self._heard[worker][0] != facts["last_seen"]:
                self._heard[worker] = facts["last_seen"], now
        self.silent = {worker for worker, (_, since) in self._heard.items() if now - since > self.patience}
        for worker in self.silent:
            self.report(worker, "has stopped answering")
        self.usable = present.keys() - self.silent - self._faulty
        if self.usable:
            self._last_usable, self._waiting = now, False
        elif present or now - self._last_usable > self.patience:
            raise self._none_left()
        elif now - self._last_usable > _SECONDS_BEFORE_NOTE and not self._waiting:
            self._waiting = True
            budget().watcher.note(f"the cluster at {self._address} has no workers yet; waiting for one")

    def rule_out(self, worker: str, reason: str) -> None:
        self._faulty.add(worker)
        self.usable.discard(worker)
        self.report(worker, f"cannot run pysolve: {reason}")

    def report(self, worker: str, trouble: str) -> None:
        if worker not in self._troubles:
            self._troubles[worker] = trouble
            budget().watcher.note(f"the worker {worker} {trouble}")

    def _none_left(self) -> EngineError:
        lines = [f"the cluster at {self._address} has no worker that can take a task"]
        lines += [f"  {worker} {trouble}" for worker, trouble in self._troubles.items()]
        waiting = f"start one with `dask worker {self._address}`; PYSOLVE_CLUSTER_WAIT=SECONDS waits longer"
        return EngineError("\n".join(lines), hint=SAME_VERSION if self._faulty else waiting)


@contextmanager
def _without_tracebacks() -> Iterator[None]:
    """Dask's client logs several when it loses the scheduler, which we report in one line."""

    def wanted(record: logging.LogRecord) -> bool:
        return record.exc_info is None

    logger = logging.getLogger("distributed.client")
    logger.addFilter(wanted)
    try:
        yield
    finally:
        logger.removeFilter(wanted)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import get_address_host
    except ImportError:
        raise EngineError("--cluster needs Dask", hint="pip install 'pysolve-games[cluster]'") from None
    hint = "give the address that `dask scheduler` prints, as in tcp://HOST:8786"
    # With no address, Dask would start a cluster of its own.
    if not isinstance(address, str) or not address.strip():
        raise InputError(f"{address!r} is not the address of a Dask scheduler", hint=hint)
    try:
        # A client that fails on the scheme would hold up the exit, and then print a traceback.
        if "://" in address:
            get_address_host(address)
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError):
        raise InputError(f"{address!r} is not the address of a Dask scheduler", hint=hint) from None
    except OSError:
        raise EngineError(f"no Dask scheduler answers at {address}", hint=hint) from None


def connection_lost(address: str) -> EngineError:
    return EngineError(f"the connection to the Dask scheduler at {address} was lost")
