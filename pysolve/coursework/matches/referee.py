"""One game between two entrants. The position stays here, and each player is only asked for its move."""

from dataclasses import dataclass
from random import Random

from pysolve.api.play.opponent import require_open_turns
from pysolve.api.play.players import Player
from pysolve.api.play.playouts import roll
from pysolve.api.session import Session
from pysolve.coursework.confinement import Stopped
from pysolve.coursework.marks import clipped
from pysolve.coursework.matches.entrants import player_for
from pysolve.coursework.matches.field import Entrant, Terms
from pysolve.model.errors import NotApplicable
from pysolve.model.limits import budget
from pysolve.model.numbers import show_value
from pysolve.model.place import Place
from pysolve.model.refusals import simultaneous_moves
from pysolve.model.rules import Chance, End, Simultaneous, Turn, successors

LONGEST_GAME = 1000


@dataclass
class Record:
    """One game. `players` has the entrant in each seat, and the first `opening` moves were drawn by lot."""

    players: list[str]
    number: int
    moves: list[str]
    opening: int
    winner: str | None
    reason: str
    forfeit: str | None = None
    # Where the game was forfeited.
    position: str | None = None

    @property
    def outcome(self) -> str:
        return f"{f'{self.winner} wins' if self.winner else 'A draw'}: {self.reason}"


def require_playable(session: Session, start: Place) -> None:
    session.require_pure_rules()
    require_open_turns(session, start, "match")
    if len(session.rules.players) < 2:
        raise NotApplicable("a match needs a game of two or more players", hint="`solve` takes this one")


def places_of(start: Place, record: Record) -> list[Place]:
    places = [start]
    for move in record.moves:
        places.append(next(places[-1].child(*m) for m in successors(places[-1].node()) if m[0] == move))
    return places


class Referee:
    """It keeps each entrant's process from game to game, until it is closed."""

    def __init__(self, session: Session, start: Place, terms: Terms) -> None:
        self._session, self._start, self._terms = session, start, terms
        self._players: dict[str, Player] = {}

    def player(self, entrant: Entrant) -> Player:
        if entrant.name not in self._players:
            self._players[entrant.name] = player_for(entrant, self._session, self._terms)
        return self._players[entrant.name]

    def close(self) -> None:
        while self._players:
            self._players.popitem()[1].close()

    def play(self, pair: tuple[Entrant, Entrant], number: int) -> Record:
        """Games 1 and 2 have the same opening and dice with the seats exchanged, and so on."""
        rules, seed = self._session.rules, f"{self._terms.seed} {(number - 1) // 2}"
        sides = pair if number % 2 else pair[::-1]
        names = [sides[seat % 2].name for seat in range(len(rules.players))]
        players = [self.player(entrant) for entrant in sides]
        for side, player in enumerate(players):
            player.begin(Random(f"side {side} {seed}").getrandbits(31))
        dice, lots = Random(f"dice {seed}"), Random(f"opening {seed}")
        record = Record(names, number, [], 0, None, f"play was stopped after {LONGEST_GAME:,} moves")
        place, to_draw = self._start, self._terms.opening
        while not isinstance(node := place.node(), End):
            budget().tick(0)
            if len(record.moves) == LONGEST_GAME:
                return record
            if isinstance(node, Simultaneous):
                raise simultaneous_moves("match")
            if isinstance(node, Chance):
                place = roll(place, node, dice)[0]
            elif to_draw and (quiet := [c for c in place.children() if not isinstance(c.node(), End)]):
                place, to_draw, record.opening = lots.choice(quiet), to_draw - 1, len(record.moves) + 1
            else:
                to_draw = 0
                try:
                    place = players[node.player % 2].choose(place, node)
                except Stopped as reason:
                    # A limit of the whole tournament's is no player's fault.
                    budget().tick(0)
                    return self._forfeited(record, place, node, reason)
            record.moves.append(str(place.move))
        first, second = max(node.payoffs[::2]), max(node.payoffs[1::2])
        record.winner = None if first == second else names[first < second]
        paid = zip(rules.players, node.payoffs, strict=True)
        record.reason = ", ".join(f"{player} gets {show_value(payoff)}" for player, payoff in paid)
        return record

    def _forfeited(self, record: Record, place: Place, turn: Turn, reason: Stopped) -> Record:
        record.forfeit, record.winner = record.players[turn.player], record.players[1 - turn.player % 2]
        record.reason = clipped(f"{record.forfeit} forfeits, as {reason}")
        record.position = clipped(place.rules.show(place.state))
        return record
