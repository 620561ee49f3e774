"""The JSON interface that both hosts serve. A request says all that it is about, so it can be repeated."""

import json
import random
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pysolve.api.game import Game
from pysolve.api.position import Position
from pysolve.model.errors import InputError, NotApplicable, PysolveError
from pysolve.model.limits import Watcher, limited
from pysolve.model.moves import Move
from pysolve.model.options import FASTEST
from pysolve.model.rules import Chance, Turn
from pysolve.workbench import views
from pysolve.workbench.document import Document, given

if TYPE_CHECKING:
    from pysolve.api.answers.tracing import Trace

Json = dict[str, Any]
_SECONDS_BETWEEN_REPORTS = 0.2
_DRAWN_NODES = 150


@dataclass(frozen=True)
class Settings:
    """What the person who started the host chose. No request can change it."""

    # The file being watched, and the tablebase that goes with it.
    path: str | None = None
    tablebase: str | None = None
    timeout: float | None = None
    memory: int | str | None = None
    in_browser: bool = False


class Interface(Watcher):
    """Each message is `{"progress": text}`, and the last is `{"answer": ...}` or `{"error": ...}`."""

    def __init__(self, settings: Settings, send: Callable[[str], object]) -> None:
        self._settings, self._send = settings, send
        self._loaded: tuple[Document, Game] | None = None
        self._next_report = 0.0

    def handle(self, text: str | bytes) -> None:
        name = ""
        try:
            request = _decoded(text)
            document = Document.from_json(given(request, "rules", dict, {}))
            name, asked = document.name, given(request, "ask", str, "")
            if asked not in _QUESTIONS:
                raise InputError(f"there is no question {asked!r}", hint=f"ask {', '.join(_QUESTIONS)}")
            with limited(self._settings.timeout, self._settings.memory, self):
                game = self._game(document)
                position = game.after([Move(move) for move in given(request, "after", list, [])])
                reply = {"answer": _QUESTIONS[asked](_Asked(game, position, request, self._settings))}
        except PysolveError as error:
            reply = {"error": views.fault_view(error, name)}
        except Exception as error:
            self._loaded = None
            fault = PysolveError(f"a fault in pysolve itself: {type(error).__name__}: {error}")
            reply = {"error": views.fault_view(fault, name)}
        self._send(json.dumps(reply))

    def progress(self, done: int, total: int | None, unit: str) -> None:
        if time.monotonic() >= self._next_report:
            self._next_report = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            count = f"{done:,}" if total is None else f"{done:,} of {total:,}"
            self._send(json.dumps({"progress": f"{count} {unit}"}))

    def _game(self, document: Document) -> Game:
        """The last game is kept, with its tables."""
        if self._loaded and self._loaded[0] != document:
            self._loaded[1].close()
            self._loaded = None
        if self._loaded is None:
            path = Path(self._settings.path or "")
            self._loaded = document, document.load(path if path.name == document.name else None)
        return self._loaded[1]


@dataclass
class _Asked:
    game: Game
    position: Position
    request: Mapping[str, Any]
    settings: Settings

    @property
    def engine(self) -> str | None:
        """A browser has no native engine, and fetches Prolog only for rules that need it."""
        if self.settings.in_browser:
            return "prolog" if self.game._session.definition.rules is None else "python"
        return given(self.request, "engine", str, "") or None

    def solving(self) -> dict[str, Any]:
        """The tablebase answers for as long as the rules are those that it was made from."""
        tablebase = self.settings.tablebase
        if tablebase and self.game._session.kept("fits its tablebase", lambda: self._fits(tablebase)):
            return {"tablebase": tablebase}
        return {"engine": self.engine}

    def _fits(self, tablebase: str) -> bool:
        try:
            self.game.solve(tablebase=tablebase)
        except (InputError, NotApplicable):
            return False
        return True


def _decoded(text: str | bytes) -> Json:
    try:
        request = json.loads(text)
    except (ValueError, RecursionError):
        request = None
    if not isinstance(request, dict):
        raise InputError("a request is one JSON object")
    return request


def _position(asked: _Asked) -> Json:
    game = asked.game
    session = game._session
    parameters = {}
    if session.format == "game":
        from pysolve.language.tree import Game as Typed
        from pysolve.language.values import show

        assert isinstance(session.definition.typed, Typed)
        parameters = {each.name: show(each.value, each.type) for each in session.definition.typed.parameters}
    about = {
        "format": session.format,
        "parameters": parameters,
        "notes": game.notes,
        "warnings": game.warnings,
    }
    return views.position_view(asked.position._place) | about


def _values(asked: _Asked) -> Json:
    from pysolve.api.questions.solving import solve

    session, place = asked.game._session, asked.position._place
    traits = place.rules.traits
    each = isinstance(place.node(), Turn) and not traits.hidden
    quickest = given(asked.request, "quickest", bool, False)
    options = session.options(FASTEST, all_moves=each, quickest=quickest, **asked.solving())
    seconds = given(asked.request, "seconds", int, 0) or None
    return views.values_view(solve(session, place, options, seconds, None), traits)


def _reply(asked: _Asked) -> Json:
    """The solver's move, or chance's."""
    from pysolve.api.play.opponent import Opponent, require_open_turns
    from pysolve.api.play.playouts import roll

    session, place = asked.game._session, asked.position._place
    node = place.node()
    if isinstance(node, Chance):
        return {"move": roll(place, node, random.Random())[0].move, "why": "chosen by chance"}
    require_open_turns(session, place, "play")
    if not isinstance(node, Turn):
        raise NotApplicable("the game is over")
    advice = Opponent(session, session.options(FASTEST, **asked.solving()), None, None).advise(place)
    return {"move": advice.result.move, "why": advice.why}


def _explain(asked: _Asked) -> Json:
    why_not = given(asked.request, "move", str, "") or None
    return {"text": str(asked.position.explain(why_not=why_not, **asked.solving()))}


def _why(asked: _Asked) -> Json:
    move, goal = (given(asked.request, name, str, "") or None for name in ("move", "goal"))
    return asked.position.why(move, goal=goal, engine=asked.engine).to_json()


def _check(asked: _Asked) -> Json:
    name = asked.game._session.name
    report = asked.game.check(engine=asked.engine)
    faults, warnings = (
        [views.fault_view(each, name) for each in found] for found in (report.problems, report.warnings)
    )
    return {
        "summary": str(report).partition("\n")[0],
        "notes": report.notes,
        "faults": faults,
        "warnings": warnings,
    }


def _search(asked: _Asked, fold: int, algorithm: str) -> "Trace":
    depth = given(asked.request, "depth", int, 0) or None
    return asked.position.trace(fold=fold, depth=depth, algorithm=algorithm, engine=asked.engine)


def _trace(asked: _Asked) -> Json:
    return {"page": _search(asked, _DRAWN_NODES, given(asked.request, "algorithm", str, "auto")).draw("html")}


def _practice(asked: _Asked) -> Json:
    from pysolve.workbench import practice

    root = _search(asked, practice.MAX_NODES, "alphabeta")._root
    return {
        "tree": practice.exercise(root),
        **practice.marked(root, given(asked.request, "answers", dict, {})),
    }


_QUESTIONS: dict[str, Callable[[_Asked], Json]] = {
    "position": _position,
    "values": _values,
    "reply": _reply,
    "explain": _explain,
    "why": _why,
    "check": _check,
    "trace": _trace,
    "practice": _practice,
}
