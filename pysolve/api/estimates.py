"""A game with a user's own estimate, from a function or a file, in place of the one in its rules."""

import math
import os
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any

from pysolve.api.formats import SUFFIXES
from pysolve.api.moving import moved
from pysolve.api.play.views import for_prolog, view_of
from pysolve.api.session import Session
from pysolve.bridge.worker import Worker
from pysolve.model.definition import Definition
from pysolve.model.errors import InputError, Location, NotApplicable, PysolveError, RuleError
from pysolve.model.numbers import Exact, exact
from pysolve.model.place import Place
from pysolve.model.player import Game, estimator
from pysolve.model.rules import Node, Rules, State
from pysolve.model.source import Source, read_source

Estimate = Callable[[Place, int], Exact]
Given = Callable[..., Any] | str | os.PathLike[str]
_USES = ("depth", "think", "keep", "threshold", "order")
_PASSED_ON = ("nodes", "view", "canonical", "orbit", "without_earnings", "parts", "show", "board", "touched")


class _Estimated(Rules):
    def __init__(self, rules: Rules, estimate: Estimate) -> None:
        self.players, self.initial = rules.players, rules.initial
        self.traits = replace(rules.traits, estimate=True)
        self._rules, self._estimate = rules, estimate
        vars(self).update({name: getattr(rules, name) for name in _PASSED_ON})

    def node(self, state: State) -> Node:
        return self._rules.node(state)

    def estimate(self, state: State, player: int) -> Exact:
        return self._estimate(Place.start(self._rules).placed(state), player)


def estimated(
    session: Session, place: Place, given: Given, keywords: Mapping[str, Any], *, always: bool = False
) -> tuple[Session, Place]:
    """The same position under the given estimate. With `always`, a search needs no option to use it."""
    if keywords.get("engine") not in (None, "python"):
        raise NotApplicable("--estimate is searched by the Python engine", hint="leave out --engine")
    if not always and all(keywords.get(name) in (None, "rules") for name in _USES):
        raise InputError("a search to the end uses no estimate", hint="add --depth N or --think SECONDS")
    rules = _Estimated(session.rules, _read(session, given))
    definition = Definition(session.definition.source, rules, None, warnings=tuple(session.warnings))
    return Session(definition, session.setup, session.format), moved(place, rules)


def _read(session: Session, given: Given) -> Estimate:
    if callable(given):
        return _in_python(session, given, None)
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"an estimate is a function, or a .py or .pl file, and not {given!r}")
    source, suffix = read_source(Path(given)), Path(given).suffix.lower()
    if SUFFIXES.get(suffix) == "prolog":
        return _in_prolog(session, source, Path(given).absolute())
    if suffix != ".py":
        raise InputError("an estimate's file must end in .py or .pl", Location(str(given)))
    module = sys.modules["estimate"] = ModuleType("estimate")
    module.__file__ = source.name
    sys.path.insert(0, folder := str(Path(given).absolute().parent))
    try:
        _blaming(source, lambda: exec(compile(source.text, source.name, "exec"), vars(module)))
    finally:
        sys.path.remove(folder)
    if not callable(function := getattr(module, "estimate", None)):
        raise InputError("this file defines no estimate", source.at(), "write def estimate(state, player):")
    return _in_python(session, function, source)


def _in_python(session: Session, function: Callable[..., Any], source: Source | None) -> Estimate:
    view = view_of(session)
    game = Game(view.about, session.rules.players)
    ask = estimator(function, game)

    def estimate(place: Place, seat: int) -> Exact:
        view.new_game()
        game._known = {}
        position, state = view.seen(place)
        value = _blaming(source, lambda: ask(game._meet(state, position), seat))
        if not (isinstance(value, Real) and math.isfinite(value)):
            raise RuleError(
                f"estimate gave {value!r}, which is not a finite number", source.at() if source else None
            )
        return exact(value if isinstance(value, Exact) else float(value))

    return estimate


def _blaming(source: Source | None, call: Callable[[], Any]) -> Any:
    """A fault in a file is reported at its line. One in the caller's own function is left to the caller."""
    try:
        return call()
    except (Exception, SystemExit) as error:
        if source is None or isinstance(error, PysolveError | MemoryError):
            raise
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == source.name]
        line = error.lineno if isinstance(error, SyntaxError) and not lines else (lines or [None])[-1]
        raise RuleError(f"{type(error).__name__}: {error}", source.at(line)) from None


def _in_prolog(session: Session, source: Source, path: Path) -> Estimate:
    # A worker of its own, so that the game's stays as it was.
    worker = Worker(source)
    worker.prepare_like(session.prolog_rules().worker)
    if not worker.prepare("estimates", "load_estimate", str(path)):
        raise InputError(
            "this file defines no estimate/3", source.at(), "write estimate(State, Player, Value)"
        )

    def estimate(place: Place, seat: int) -> Exact:
        number: Exact = worker.call("estimates", "estimate_by_file", for_prolog(session, place), seat)
        return number

    return estimate
