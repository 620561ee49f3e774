"""Positions and moves as plain data, for a user's `choose` or `estimate`. `model/player.py` reads them."""

import marshal
from collections.abc import Sequence
from itertools import count
from typing import Any

from pysolve.api.session import Session
from pysolve.bridge.codec import from_tokens
from pysolve.bridge.prolog_rules import PrologRules
from pysolve.model.errors import NotApplicable
from pysolve.model.moves import Move, find_move, notation, split_terms, unquote
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Rules, State, mover, successors, winner_takes
from pysolve.model.terms import Term

_KEPT_STATES = 200_000


class View:
    def seen(self, place: Place) -> tuple[Any, Any]:
        """What stands for the position in later questions, and its state."""
        raise NotImplementedError

    def about(self, position: Any) -> list[Any] | None:
        """The mover, the ending and the moves; or None if `position` stands for none."""
        raise NotImplementedError

    def new_game(self) -> None:
        """Earlier states need not be known from here on."""

    def move_meant(self, given: Any, place: Place, legal: Sequence[Move]) -> Move | None:
        # Text may be an atom that looks like another move, so only the rules can tell what it means.
        if isinstance(given, Move | list | tuple) and (text := written(given)) in legal:
            return Move(text)
        as_data = [move for move, *_ in (self.about(self.seen(place)[0]) or [[]])[-1]]
        given = _listed(given)
        return legal[as_data.index(given)] if given in as_data else find_move(written(given), legal)


class PrologView(View):
    """The terms of the game's Prolog form."""

    def __init__(self, rules: PrologRules) -> None:
        self._rules = rules
        self._given: dict[str, Any] = {}
        self._offered: set[str] = set()

    def seen(self, place: Place) -> tuple[str, Any]:
        position = place.state_in(self._rules)
        if position not in self._given:
            self._given[position] = plain(self._rules.worker.call("states", "state_of", position))
        return position, self._given[position]

    def about(self, position: Any) -> list[Any] | None:
        if not isinstance(position, str) or not (position in self._given or position in self._offered):
            return None
        player, ending, moves = self._rules.worker.call("states", "about", position)
        results = [[plain(move), odds, plain(state), after] for move, odds, state, after in moves]
        self._offered.update(after for *_, after in results)
        return [player and plain(player), ending and plain(ending), results]

    def new_game(self) -> None:
        if len(self._given) + len(self._offered) > _KEPT_STATES:
            self._given, self._offered = {}, set()


class _OwnView(View):
    """The variables of a .game file, or the states of a class. No number is ever used for two states."""

    def __init__(self, rules: Rules, by_name: bool) -> None:
        self._rules, self._by_name = rules, by_name
        self._numbers: dict[State, int] = {}
        self._states: dict[int, State] = {}
        self._next = count()

    def seen(self, place: Place) -> tuple[int, Any]:
        return self._number(place.state), self._packed(place.state)

    def about(self, position: Any) -> list[Any] | None:
        if not isinstance(position, int) or position not in self._states:
            return None
        node = self._rules.node(self._states[position])
        odds = {move: share for move, share, _ in node.outcomes} if isinstance(node, Chance) else {}
        moves = [[_as_data(m), odds.get(m), self._packed(s), self._number(s)] for m, s in successors(node)]
        seat = mover(node)
        ending = self._ending(node) if isinstance(node, End) else None
        return [None if seat is None else self._rules.players[seat], ending, moves]

    def new_game(self) -> None:
        if len(self._states) > _KEPT_STATES:
            self._numbers, self._states = {}, {}

    def _ending(self, node: End) -> Any:
        players = self._rules.players
        if self._rules.traits.payoffs_unmentioned:
            for seat, player in enumerate(players):
                if tuple(node.payoffs) == winner_takes(seat, len(players)):
                    return ["win", player]
            if not any(node.payoffs):
                return "draw"
        return ["payoffs", list(node.payoffs)]

    def _number(self, state: State) -> int:
        if (number := self._numbers.get(state)) is None:
            number = self._numbers[state] = next(self._next)
            self._states[number] = state
        return number

    def _packed(self, state: State) -> dict[str, str]:
        if self._by_name:
            return {"variables": marshal.dumps(self._rules.variables(state)).hex()}
        try:
            return {"value": marshal.dumps(state).hex()}
        except ValueError:
            hint = "use tuples, numbers and text, or enter a function of one position"
            raise NotApplicable("the states of this class cannot be handed to a player", hint=hint) from None


def view_of(session: Session) -> View:
    if session.format in ("game", "python"):
        return _OwnView(session.rules, session.format == "game")
    return PrologView(session.prolog_rules())


def for_prolog(session: Session, place: Place) -> list[str]:
    """A position as `bridge/states.pl` reads it. A .game file's state is written without asking Prolog."""
    if session.format == "game":
        return ["term", session.rules.as_term(place.state)]
    return ["position", place.state_in(session.prolog_rules())]


def plain(tokens: list[Any]) -> Any:
    """A term for a student's Python: `take(3,1)` is the name and then the arguments, as moves are written."""

    def convert(term: Any) -> Any:
        if isinstance(term, Term):
            return [term.name, *map(convert, term.args)]
        return list(map(convert, term)) if isinstance(term, list) else getattr(term, "name", term)

    return convert(from_tokens(tokens))


def written(move: Any) -> str:
    return move if isinstance(move, str) else notation(tuple(move) if isinstance(move, list) else move)


def _listed(value: Any) -> Any:
    return list(map(_listed, value)) if isinstance(value, list | tuple) else value


def _as_data(term: int | Move) -> Any:
    if isinstance(term, int) or term.removeprefix("-").isdecimal():
        return int(term)
    if term.startswith("["):
        return [_as_data(Move(item)) for item in split_terms(term[1:-1])]
    return [term.name, *map(_as_data, term.args)] if term.args else unquote(str(term))
