"""The Prolog core's minimax, alpha-beta and maxn, as a solver."""

from typing import Any

from pysolve.bridge.codec import Atom
from pysolve.bridge.prolog_rules import PrologRules
from pysolve.model import trace
from pysolve.model.moves import Move
from pysolve.model.options import Options
from pysolve.model.place import Place
from pysolve.model.rules import Traits
from pysolve.model.search_options import Searched, Textbook, false_bounds

# Longer than anyone waits, and small enough for Prolog to add to the time of day.
_FOREVER = 1e9


class PrologTextbookSolver(Textbook):
    """`traits` are those of the game's own form, where `rules` were generated from it."""

    def __init__(self, rules: PrologRules, options: Options, traits: Traits | None = None) -> None:
        self._rules = rules
        self._traits = traits or rules.traits
        super().__init__(self._traits, options)

    def search(self, place: Place, options: Options, *, record: bool = False) -> Searched:
        settings: dict[str, Any] = {
            "cutoff": [Atom(options.cutoff)],
            "order": [Atom(options.order)],
            "symmetry": [options.symmetry],
            "wins": [Atom("infinite" if self._traits.wins_are_infinite else "finite")],
            "bounds": options.bounds,
            "think": options.think and [min(options.think, _FOREVER)],
            "record": record and [trace.MAX_NODES, trace.MAX_DEPTH],
        }
        for name in ("depth", "keep", "threshold"):
            settings[name] = getattr(options, name) is not None and [getattr(options, name)]
        given = [[Atom(name), *arguments] for name, arguments in settings.items() if arguments]
        with self._rules.searching_from(place) as position:
            call = self._rules.worker.call
            kind, *reply = call("textbook", "textbook_answer", Atom(options.algorithm), given, position)
        if kind == "too_large":
            raise trace.too_large()
        if kind == "too_deep":
            raise trace.too_deep([*place.played(), *reply[0]])
        if kind == "false_bounds" and options.bounds:
            value, moves = reply
            error = false_bounds(value, self._rules.players[0], options.bounds)
            raise error.reached_by([*place.played(), *moves])
        values, line, nodes, depth, cut_short, cancelled, bounds, distinct, codes = reply
        events = [distinct[code] for code in codes]
        moves = list(map(Move, line))
        return Searched(values, moves, nodes, depth, cut_short, cancelled, bounds and tuple(bounds), events)
