"""Games and positions, with every question that can be asked of them."""

from typing import Self

from pysolve.api.questions.checking import Checking
from pysolve.api.questions.counting import Counting
from pysolve.api.questions.exporting import Exporting
from pysolve.api.questions.matrices import Matrices
from pysolve.api.questions.proving import Proving
from pysolve.api.questions.querying import Querying
from pysolve.api.questions.showing import Showing
from pysolve.api.questions.solving import Solving
from pysolve.api.session import Session
from pysolve.model.place import Place


class Position(Solving, Checking, Counting, Showing, Proving, Matrices, Exporting, Querying):
    """A position of a loaded game. It never changes: `after` gives a new one."""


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
