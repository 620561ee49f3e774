"""One loaded game: its forms, its Prolog worker, and the solvers that hold tables for it."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Protocol, TypeVar, runtime_checkable

from pysolve.bridge.rules import PrologRules
from pysolve.host.locks import PatientLock
from pysolve.model.definition import Definition, Setup
from pysolve.model.errors import NotApplicable, RuleError
from pysolve.model.limits import Budget, limited
from pysolve.model.options import Options
from pysolve.model.place import Place
from pysolve.model.rules import Rules
from pysolve.model.source import Source

Kept = TypeVar("Kept")


class Session:
    """Shared by a game and all its positions. `rules` is the form that places belong to."""

    def __init__(self, definition: Definition, setup: Setup, format: str) -> None:
        self.definition = definition
        self.setup = setup
        self.format = format
        self.warnings = list(definition.warnings)
        self.notes: list[str] = []
        self._kept: dict[Hashable, Any] = {}
        self._closers: list[Callable[[], None]] = []
        self._lock = PatientLock()
        self._prolog_rules: PrologRules | None = None
        self.rules: Rules = definition.rules or self.prolog_rules()

    @property
    def name(self) -> str:
        return self.definition.source.name

    @property
    def runs_in_prolog(self) -> bool:
        """False for a game that is a Python class."""
        return self.definition.rules is None or self.definition.prolog is not None

    def prolog_rules(self) -> PrologRules:
        """The rules as the Prolog core sees them. The worker starts on first use."""
        with self._lock:
            if self._prolog_rules is None:
                self._prolog_rules = self._load_prolog()
                self.on_close(self._prolog_rules.worker.close)
            return self._prolog_rules

    def options(self, **keywords: Any) -> Options:
        """A user's keywords, checked, with this game's default engine."""
        if keywords.get("engine") is None and not self.runs_in_prolog:
            keywords["engine"] = "python"
        return Options.from_keywords(**keywords)

    def require_steady_rules(self) -> None:
        """Rules whose answers are known to change between calls may be checked, but prove nothing."""
        if isinstance(self.rules, PrologRules) and self.rules.doubts:
            hint = "`pysolve check` finds a position where it happens"
            raise RuleError(self.rules.doubts[0], self.definition.source.at(), hint)

    def kept(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        """Something costly, such as a solver with its tables, made once and dropped on close."""
        with self._lock:
            if key not in self._kept:
                self._kept[key] = make()
            found: Kept = self._kept[key]
            return found

    def forget(self) -> None:
        """Drop all that was kept."""
        self._kept = {}

    def on_close(self, action: Callable[[], None]) -> None:
        self._closers.append(action)

    @contextmanager
    def working(self, timeout: float | None = None, memory: int | str | None = None) -> Iterator[Budget]:
        """Answer one question, under its limits, while other threads wait."""
        with limited(timeout, memory) as budget, self._lock:
            yield budget

    def close(self) -> None:
        """Free processes and tables. They come back if the game is used again."""
        with ExitStack() as closing:
            closing.callback(self.forget)
            for action in self._closers:
                closing.callback(action)

    def _load_prolog(self) -> PrologRules:
        definition = self.definition
        if not self.runs_in_prolog:
            raise NotApplicable("a game written in Python cannot run in Prolog", hint='use engine="python"')
        if definition.prolog is None:
            rules = PrologRules(definition.source, self.setup)
            self.warnings += rules.warnings
            self.notes += rules.notes
            return rules
        # A front end with rules of its own has already built the start into its program.
        setup = self.setup if definition.rules is None else Setup()
        program = Source(f"{self.name} (as Prolog)", definition.prolog())
        return PrologRules(program, setup, origin=definition.source)


@runtime_checkable
class Located(Protocol):
    """A user's position, as the answers that it is later handed to see it."""

    _session: Session
    _place: Place
