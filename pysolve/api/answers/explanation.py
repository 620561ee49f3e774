"""An argument that can show itself: in words, as data, and as a picture."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pysolve.model.moves import Move
from pysolve.model.numbers import show_value
from pysolve.proof.argument import Argument, Step
from pysolve.proof.words import conclusions, headline, in_words, verdict
from pysolve.render.drawing import Item, Picture, save
from pysolve.render.picture import small_board

MAX_DRAWN = 150


class Explanation:
    """What `explain` returns."""

    def __init__(self, argument: Argument, notes: Sequence[str] = ()) -> None:
        self._argument, self._notes = argument, list(notes)

    @property
    def refutation(self) -> Move | None:
        """The reply that punishes the move asked about, if it is a mistake or loses, and a player replies."""
        argument = self._argument
        if argument.why_not is None:
            return None
        step = argument.root.steps[0]
        punished = not argument.keeps_value or (argument.decisive and step.value < 0)
        replies = step.to_move != argument.player and argument.line.moves
        return argument.line.moves[0] if punished and replies else None

    @property
    def line(self) -> list[Move]:
        """Best play from here, or from after the move asked about."""
        return list(self._argument.line.moves)

    @property
    def moves_to_end(self) -> int | None:
        """The length of `line`, or None if it stops at chance or at a repeated position."""
        return len(self.line) if self._argument.line.ends else None

    @property
    def distance(self) -> int | None:
        """The length of `line`, if it is proved that the winner hurries and the loser delays along it."""
        line = self._argument.line
        return len(line.moves) if line.is_quickest or (line.ends and not line.moves) else None

    def save(self, path: str | Path) -> None:
        """Draw the proof as .svg, .html, .tex, .tikz or .dot."""
        save(self._picture(), path)

    def to_json(self) -> dict[str, Any]:
        argument = self._argument
        return {
            "player": argument.player,
            "value": show_value(argument.root.value),
            "best_move": argument.best_move,
            "why_not": argument.why_not,
            "keeps_value": argument.keeps_value,
            "refutation": self.refutation,
            "line": self.line,
            "moves_to_end": self.moves_to_end,
            "distance": self.distance,
            "assumes": list(argument.assumes),
            "notes": self._notes,
            "depth": argument.depth,
            "proof": _step_json(argument.root),
            "text": str(self),
        }

    def __str__(self) -> str:
        return "\n".join([in_words(self._argument), *self._notes])

    __repr__ = __str__

    def _picture(self) -> Picture:
        """Level by level, for as long as the drawing stays legible."""
        argument = self._argument
        drawn = [(argument.root, self._item(argument.root))]
        folded = False
        for step, item in drawn:
            room = MAX_DRAWN - len(drawn)
            shown = step.steps[:room] if step is argument.root or len(step.steps) <= room else []
            item.children = [self._item(following, bold=step.kind == "one") for following in shown]
            drawn += zip(shown, item.children, strict=True)
            if missing := len(step.steps) + step.omitted - len(shown):
                item.footnote = f"{missing:,} not drawn"
            folded |= len(shown) < len(step.steps)
        caption = [
            *conclusions(argument),
            *self._notes,
            *[f"At most {MAX_DRAWN} positions are drawn."] * folded,
        ]
        return Picture(drawn[0][1], title=headline(argument), caption=caption)

    def _item(self, step: Step, bold: bool = False) -> Item:
        odds = "" if step.probability is None else f" ({show_value(step.probability)})"
        return Item(
            verdict(self._argument, step),
            edge=f"{step.move or ''}{odds}",
            board=small_board(step.board, step.position),
            footnote="argued elsewhere" if step.repeated else "",
            bold=bold,
        )


def _step_json(step: Step) -> dict[str, Any]:
    return {
        "move": step.move,
        "probability": None if step.probability is None else show_value(step.probability),
        "position": step.position,
        "to_move": step.to_move,
        "value": show_value(step.value),
        "kind": step.kind,
        "repeated": step.repeated,
        "omitted": step.omitted,
        "steps": list(map(_step_json, step.steps)),
    }
