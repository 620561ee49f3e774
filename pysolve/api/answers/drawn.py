"""What every figure of a game can do."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from pysolve.host.files import write_whole
from pysolve.render import drawing
from pysolve.render.picture import Picture


class Drawn(ABC):
    def draw(
        self, format: str = "svg", *, blank: bool = False, title: str | None = None, overlays: bool = False
    ) -> str:
        """The picture as svg, html, tex, tikz or dot. A `blank` one shows the tree and its leaves only.

        With `overlays`, tex is a Beamer document with one step a slide, and tikz is its frame alone.
        """
        return drawing.draw(
            self._picture(blank, title, drawing.is_stepped(format, overlays)), format, overlays
        )

    def save(
        self, path: str | Path, *, blank: bool = False, title: str | None = None, overlays: bool = False
    ) -> None:
        """Write the picture in the format that the file's name asks for."""
        write_whole(path, self.draw(drawing.format_of(path), blank=blank, title=title, overlays=overlays))

    @abstractmethod
    def _picture(self, blank: bool, title: str | None, stepped: bool) -> Picture: ...

    def _repr_svg_(self) -> str:
        return self.draw()

    def _repr_html_(self) -> str | None:
        from pysolve.render.notebook import framed

        picture = self._picture(False, None, stepped=True)
        return framed(drawing.draw(picture, "html"), picture.title) if picture.frames else None

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))
