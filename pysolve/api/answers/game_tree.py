"""The whole tree of a game, with its information sets."""

from collections.abc import Hashable
from dataclasses import dataclass

from pysolve.api.answers.drawn import Drawn
from pysolve.model.errors import NotApplicable
from pysolve.model.limits import budget
from pysolve.model.place import Place
from pysolve.model.refusals import simultaneous_moves
from pysolve.model.rules import Chance, End, Simultaneous
from pysolve.render.narration import number
from pysolve.render.picture import Item, Picture


@dataclass(repr=False)
class GameTree(Drawn):
    _root: Item
    _game: str
    _players: tuple[str, ...]

    def _picture(self, blank: bool, title: str | None, stepped: bool) -> Picture:
        key = "triangle: a player's turn, as player:information set; dotted: the same information set; "
        key += f"circle: chance; payoffs are for ({','.join(self._players)})"
        return Picture(self._root, self._game if title is None else title, [key])


def game_tree(start: Place, name: str, limit: int) -> GameTree:
    rules, root = start.rules, Item()
    sets: list[dict[Hashable, int]] = [{} for _ in rules.players]
    # The last node of each set in each row. Where a set spans rows, its name alone says so.
    latest: dict[tuple[str, int], Item] = {}
    queue = [(start, root, 0)]
    for place, item, depth in queue:
        budget().tick()
        if len(queue) > limit:
            message = f"a tree with information sets is drawn whole, and this one has over {limit:,} nodes"
            raise NotApplicable(message, hint="raise --fold, or start later with --after")
        node = place.node()
        if isinstance(node, Simultaneous):
            raise simultaneous_moves("a drawing of the tree")
        if isinstance(node, End):
            item.label = number(tuple(node.payoffs))
            continue
        if isinstance(node, Chance):
            item.shape, edges = "chance", [f"{move} p={number(p)}" for move, p, _ in node.outcomes]
        else:
            known, view = sets[node.player], place.ask(rules.view, node.player)
            item.shape, edges = "max", [str(move) for move, _ in node.moves]
            item.name = f"{rules.players[node.player]}:{known.setdefault(view, len(known) + 1)}"
            item.linked, latest[item.name, depth] = latest.get((item.name, depth)), item
        item.children = [Item(edge=edge) for edge in edges]
        queue += (
            (child, below, depth + 1) for child, below in zip(place.children(), item.children, strict=True)
        )
    return GameTree(root, name, rules.players)
