"""A loaded game."""

from typing import Self

from pysolve.api.position import Position
from pysolve.api.session import Session
from pysolve.model.place import Place


class Game(Position):
    """A loaded game, which is also its starting position."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, Place.start(session.rules))

    @property
    def warnings(self) -> list[str]:
        """What looked wrong in the file but did not stop it from loading."""
        return list(self._session.warnings)

    @property
    def notes(self) -> list[str]:
        """How the file was read, such as the textbook convention that it follows."""
        return list(self._session.notes)

    def close(self) -> None:
        """Stop the game's processes now. They start again if it is used again."""
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
