"""Writing a game in another format."""

from pathlib import Path

from pysolve.api.base import PositionBase
from pysolve.model.errors import InputError, Location, NotApplicable
from pysolve.model.files import write_whole


class Exporting(PositionBase):
    def export(self, path: str | Path) -> None:
        """Write the game as a `.pl` file that stands alone."""
        if Path(path).suffix.lower() != ".pl":
            raise InputError("export writes .pl files", Location(str(path)))
        write_whole(path, self._as_prolog())

    def _as_prolog(self) -> str:
        definition, setup = self._session.definition, self._session.setup
        if not self._session.runs_in_prolog:
            raise NotApplicable("a game written in Python has no Prolog form")
        if self._place.parent or (definition.rules is None and (setup.state, setup.turn) != (None, None)):
            raise NotApplicable("a Prolog file holds the rules with their own start, not a later position")
        return definition.prolog() if definition.prolog else definition.source.text
