"""A certificate in Python: something to save, to verify, and to play from."""

from pathlib import Path

from pysolve.api.answers.strategy import no_move_to_play
from pysolve.api.session import Located
from pysolve.model.errors import InputError, NotApplicable, describe_play
from pysolve.model.moves import Move
from pysolve.model.numbers import show_value
from pysolve.model.rules import Turn
from pysolve.proof.certificate_file import SIDES, Contents, write_certificate
from pysolve.proof.verification import show_bound


class Certificate:
    """Claims about one position, each with its strategy. `Position.verify` says whether they hold."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents

    @property
    def rows(self) -> int:
        return sum(len(claim.rows) for claim in self._contents.claims)

    def save(self, path: str | Path) -> None:
        write_certificate(path, self._contents)

    def move(self, position: Located) -> Move:
        """The saved move for the player to move, who must have followed this strategy so far."""
        if not isinstance(position, Located):
            hint = "pass the game itself, or a position from its after()"
            raise InputError("this is not a position", hint=hint)
        place = position._place
        node, played, after = place.node(), place.played(), list(self._contents.after)
        if not isinstance(node, Turn):
            raise no_move_to_play(node, played)
        if list(place.rules.players) != list(self._contents.players):
            raise self._other_game()
        if played[: len(after)] != after:
            raise NotApplicable(f"this certificate starts after {describe_play(after)}", moves=played)
        player = place.rules.players[node.player]
        claims = [claim for claim in self._contents.claims if (claim.seat, claim.sign) == (node.player, 1)]
        if not claims:
            raise NotApplicable(f"this certificate has no strategy for {player}")
        # `verify` reports the strongest claim, so that is the one to play.
        rows = max(claims, key=lambda claim: claim.bound).rows
        if not rows:
            # No move does worse than the loss that is claimed.
            return node.moves[0][0]
        row = rows[0]
        for move in played[len(after) :]:
            if not 0 <= row.moves.get(move, -1) < len(rows):
                raise NotApplicable(f"play left the saved strategy for {player} at {move}", moves=played)
            row = rows[row.moves[move]]
        if len(row.moves) != 1 or not row.moves.keys() <= dict(node.moves).keys():
            raise self._other_game()
        return next(iter(row.moves))

    def to_json(self) -> dict[str, object]:
        """The claims without their rows. `save` writes the whole."""
        claims = [
            {
                "player": self._contents.players[claim.seat],
                "gets": SIDES[claim.sign],
                "bound": show_value(claim.bound),
                "rows": len(claim.rows),
            }
            for claim in self._contents.claims
        ]
        return {"game": self._contents.game, "after": list(self._contents.after), "claims": claims}

    def __str__(self) -> str:
        players = self._contents.players
        claims = [
            f"  {players[claim.seat]} gets {show_bound(claim.sign, claim.bound)}"
            for claim in self._contents.claims
        ]
        return "\n".join([f"a certificate for {origin(self._contents)}, which claims:", *claims])

    def __repr__(self) -> str:
        return f"<Certificate for {origin(self._contents)}>"

    def _other_game(self) -> InputError:
        hint = f"it was written for {origin(self._contents)}"
        return InputError("this certificate does not fit this game", hint=hint)


def origin(contents: Contents) -> str:
    return contents.game + (f" after {describe_play(contents.after)}" if contents.after else "")
