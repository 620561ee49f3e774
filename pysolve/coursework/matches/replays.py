"""Games as the replay page holds them. A frame lists only the shapes that come or go."""

import re
from collections.abc import Hashable, Mapping, Sequence
from html import escape
from typing import Any

from pysolve.coursework.matches.referee import Record, places_of
from pysolve.model.limits import budget
from pysolve.model.place import Place
from pysolve.model.rules import End, Turn
from pysolve.render.notebook import position_svg

_SHAPE = re.compile(r"<svg\b[^>]*>|<text\b[^>]*(?<!/)>.*?</text>|<\w+\b[^>]*/>|<pre>.*</pre>", re.DOTALL)


def replays(
    start: Place, games: Sequence[Record], turning_points: Mapping[int, tuple[int, str]] | None = None
) -> dict[str, Any]:
    """`turning_points` has, for a game's index, the number of moves before its worst one, and a comment."""
    rules = start.rules
    shapes: dict[str, int] = {}
    drawn: dict[Hashable, tuple[frozenset[int], int | None]] = {}

    def draw(place: Place) -> tuple[frozenset[int], int | None]:
        if place.state not in drawn:
            budget().tick(0)
            text, node = rules.show(place.state), place.node()
            seat = node.player if isinstance(node, Turn) else None
            waiting = "game over" if isinstance(node, End) else "chance to move"
            caption = waiting if seat is None else f"{rules.players[seat]} to move"
            picture = position_svg(rules.board(place.state), text, caption) or f"<pre>{escape(text)}</pre>"
            numbers = frozenset(shapes.setdefault(shape, len(shapes)) for shape in _SHAPE.findall(picture))
            drawn[place.state] = numbers, seat
        return drawn[place.state]

    shown = []
    for index, game in enumerate(games):
        if len(drawn) > 20_000:
            drawn.clear()
        frames, seats = zip(*[draw(place) for place in places_of(start, game)], strict=True)
        changes = [sorted(a ^ b) for a, b in zip((draw(start)[0], *frames), frames, strict=False)]
        told = {"outcome": game.outcome, "turning": (turning_points or {}).get(index)}
        shown.append(vars(game) | told | {"changes": changes, "seats": list(seats)})
    return {"start": sorted(draw(start)[0]), "shapes": list(shapes), "seats": rules.players, "games": shown}
