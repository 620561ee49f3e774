"""Checks that the installation works."""

import platform
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from pysolve.api.loading import load
from pysolve.bridge.installation import find_prolog
from pysolve.bridge.transport import connect
from pysolve.host.machine import cores
from pysolve.model.errors import EngineError, PysolveError
from pysolve.model.limits import default_memory

_LIBRARIES = ("pyswip", "lark", "highspy", "llvmlite", "jinja2", "psutil")


@dataclass(frozen=True)
class Probe:
    name: str
    ok: bool
    detail: str


@dataclass(frozen=True)
class Diagnosis:
    findings: list[Probe]

    @property
    def ok(self) -> bool:
        return all(finding.ok for finding in self.findings)

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok, "findings": [asdict(finding) for finding in self.findings]}

    def __str__(self) -> str:
        return "\n".join(f"{'ok' if f.ok else 'FAULT':<6}{f.name}: {f.detail}" for f in self.findings)


def doctor() -> Diagnosis:
    """Look for each thing that pysolve needs, and solve a small game with each engine."""
    checks: dict[str, Callable[[], str]] = {"Python": platform.python_version, "SWI-Prolog": _prolog}
    checks["Prolog transport"] = _transport
    checks |= {library: partial(_version, library) for library in _LIBRARIES}
    checks |= {f"{engine} engine": partial(_trial, engine) for engine in ("prolog", "python", "native")}
    checks["Prolog rules"] = partial(_trial, "prolog", "three_game.pl")
    checks["limits"] = lambda: f"{default_memory() / 2**20:,.0f} MiB of memory by default; cores: {cores()}"
    return Diagnosis([_finding(name, check) for name, check in checks.items()])


def _finding(name: str, check: Callable[[], str]) -> Probe:
    try:
        return Probe(name, True, check())
    except PysolveError as error:
        return Probe(name, False, "; ".join(filter(None, (error.message, error.hint))))
    except ImportError as error:
        return Probe(name, False, f"{error}; install pysolve again")


def _prolog() -> str:
    found = find_prolog()
    return f"{'.'.join(map(str, found.version))} at {found.executable}"


def _transport() -> str:
    transport = connect()
    transport.stop()
    return transport.name


def _version(library: str) -> str:
    from importlib.metadata import version

    return version(library)


def _trial(engine: str, file: str = "three_game.game") -> str:
    with load(file) as game:
        result = game.solve(engine=engine, timeout=60)
    if result.outcome != "draw":
        raise EngineError(f"the 3-game is a draw, but this engine says: {result.reason or result.outcome}")
    return "solves the 3-game"
