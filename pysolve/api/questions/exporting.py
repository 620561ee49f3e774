"""Writing a game in another format."""

from collections.abc import Iterable
from pathlib import Path

from pysolve.api.outputs import check_output
from pysolve.api.questions.base import PositionBase
from pysolve.model.errors import InputError, Location, NotApplicable
from pysolve.model.files import replacing


class Exporting(PositionBase):
    def export(
        self, path: str | Path, *, timeout: float | None = None, memory: int | str | None = None
    ) -> None:
        """Write the game as a `.pl` file that stands alone, or as Gambit's `.efg` or `.nfg`."""
        writers = {".pl": self._as_prolog, ".efg": self._as_tree, ".nfg": self._as_table}
        suffix = Path(path).suffix.lower()
        if suffix not in writers:
            raise InputError(
                "export writes .pl, .efg and .nfg files",
                Location(str(path)),
                "end the name with one of those",
            )
        check_output(path, self._session.definition.source)
        with self._session.working(timeout, memory):
            lines = writers[suffix]()
            with replacing(path) as file:
                file.writelines(lines)

    def _as_prolog(self) -> Iterable[str]:
        from pysolve.hidden.tree import Tree

        definition, setup = self._session.definition, self._session.setup
        if not self._session.runs_in_prolog:
            raise NotApplicable(
                "a game written in Python has no Prolog form", hint="export it as .efg or .nfg"
            )
        if self._place.parent or (definition.rules is None and (setup.state, setup.turn) != (None, None)):
            raise NotApplicable(
                "a Prolog file holds the rules with their own start, not a later position",
                hint="leave out --after, --state and --turn, or export it as .efg or .nfg",
            )
        names_its_sets = self._session.format == "efg" and self._session.rules.traits.hidden
        if names_its_sets and (player := Tree(self._place, impossible=True).who_forgets()):
            raise NotApplicable(
                f"{player} has imperfect recall, and in Prolog rules a view is never forgotten",
                hint="export it as .efg or .nfg",
            )
        if definition.prolog is None and (needs := self._session.prolog_rules().needs):
            message = f"a copy of these rules would not stand alone: it needs {needs[0]}"
            raise NotApplicable(message, hint="export them as .efg or .nfg")
        return [definition.prolog() if definition.prolog else definition.source.text]

    def _as_tree(self) -> Iterable[str]:
        from pysolve.hidden.tree import Tree
        from pysolve.hidden.writing import efg_lines

        return efg_lines(Tree(self._place, impossible=True), Path(self._session.name).stem)

    def _as_table(self) -> Iterable[str]:
        from pysolve.hidden.normal_form import NormalForm
        from pysolve.hidden.writing import nfg_lines

        return nfg_lines(NormalForm(self._place), Path(self._session.name).stem)
