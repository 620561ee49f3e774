"""What a position is, before any question is asked of it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pysolve.api.session import Session
from pysolve.model.errors import InputError, describe_play, did_you_mean
from pysolve.model.moves import Move, find_move, notation, split_terms
from pysolve.model.numbers import Exact
from pysolve.model.place import Place
from pysolve.model.rules import End, Turn, mover, successors
from pysolve.model.terms import Term

if TYPE_CHECKING:
    from pysolve.api.game import Position

_LISTED_MOVES = 30


class PositionBase:
    """Each group of questions is a subclass, and `Position` joins them."""

    def __init__(self, session: Session, place: Place) -> None:
        self._session = session
        self._place = place

    @property
    def players(self) -> list[str]:
        return list(self._session.rules.players)

    @property
    def to_move(self) -> str | None:
        """Whose turn it is, or would be had the game not ended. None at chance and simultaneous moves."""
        seat = mover(self._place.node())
        return None if seat is None else self.players[seat]

    @property
    def payoffs(self) -> dict[str, Exact] | None:
        """What each player gets, or None while the game goes on."""
        node = self._place.node()
        return dict(zip(self.players, node.payoffs, strict=True)) if isinstance(node, End) else None

    @property
    def played(self) -> list[Move]:
        """The moves from the start of the game."""
        return self._place.played()

    def moves(self) -> list[Move]:
        """The legal moves, or chance's outcomes, in the rules' order."""
        return [move for move, _ in successors(self._place.node())]

    def after(self, *moves: object) -> "Position":
        """The position after these moves: `after("mark(1), mark(5)")`, `after(a, b)` or `after([a, b])`."""
        place = self._place
        for move in _each_move(moves):
            place = _step(place, move)
        return self._at(place)

    def __str__(self) -> str:
        return self._session.rules.show(self._place.state)

    def __repr__(self) -> str:
        where = f" after {describe_play(self.played)}" if self._place.parent else ""
        return f"<{type(self).__name__} {self._session.name}{where}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PositionBase):
            return NotImplemented
        return other._session is self._session and bool(other._place.state == self._place.state)

    def __hash__(self) -> int:
        return hash(self._place.state)

    def _at(self, place: Place) -> "Position":
        from pysolve.api.game import Position

        return Position(self._session, place)


def _each_move(moves: Iterable[object]) -> Iterable[str]:
    for given in moves:
        if isinstance(given, Move | Term):
            yield str(given)
        elif isinstance(given, str):
            yield from split_terms(given)
        elif isinstance(given, list):
            yield from _each_move(given)
        else:
            yield notation(given)


def _step(place: Place, typed: str) -> Place:
    node = place.node()
    results = dict(successors(node))
    move = find_move(typed, list(results))
    if move is not None:
        return place.child(move, results[move])
    if not results:
        raise InputError(f"{typed} cannot be played: the game is over", moves=place.played())
    listed = ", ".join(list(results)[:_LISTED_MOVES]) + (", ..." if len(results) > _LISTED_MOVES else "")
    whose = f" for {place.rules.players[node.player]}" if isinstance(node, Turn) else ""
    hint = f"the legal moves{whose} are {listed}"
    if len(results) > _LISTED_MOVES and (nearest := did_you_mean(typed, results)):
        hint = f"{nearest} {hint}"
    raise InputError(f"{typed} is not a legal move", hint=hint, moves=place.played())
