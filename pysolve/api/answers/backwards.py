"""Retrograde analysis as in a lecture: from the endings backwards, one position a step."""

from dataclasses import dataclass
from typing import Any

from pysolve.api.answers.drawn import Drawn
from pysolve.graphs.attractor import Attractor
from pysolve.graphs.explore import END, Graph
from pysolve.model.errors import NotApplicable
from pysolve.model.place import Place
from pysolve.model.rules import successors
from pysolve.render.picture import Frame, Item, Picture, printable, short, small_board

_KEY = (
    "pointing up: {} moves; pointing down: {} moves; box: an ending; →: a position drawn elsewhere; "
    "a label gives the winner and the moves left"
)


@dataclass(repr=False)
class RetrogradeTrace(Drawn):
    """Positions are P1, P2 and so on, breadth first. Each step labels one."""

    steps: list[dict[str, Any]]
    _graph: Graph
    _game: str

    def to_json(self) -> dict[str, Any]:
        return {"algorithm": "retrograde", "players": list(self._graph.rules.players), "steps": self.steps}

    def __str__(self) -> str:
        lines = (f"{step['why']}  [{short(' '.join(step['shown'].split()))}]" for step in self.steps)
        return "\n".join(map(printable, [*lines, self._verdict]))

    @property
    def _verdict(self) -> str:
        return "from the start, P1: " + _label(next(step for step in self.steps if step["position"] == "P1"))

    def _picture(self, blank: bool, title: str | None, stepped: bool) -> Picture:
        graph, rules = self._graph, self._graph.rules
        items = [Item(name=f"P{number + 1}") for number in range(len(graph))]
        echoes: list[list[Item]] = [[] for _ in items]
        drawn = {0}
        for item, place, owner, children in zip(
            items, graph.places, graph.owner, graph.children, strict=True
        ):
            item.shape = "box" if owner == END else "min" if owner else "max"
            item.board = small_board(rules.board(place.state), rules.show(place.state))
            for (move, _), child in zip(successors(place.node()), children, strict=True):
                if child in drawn:
                    echoes[child].append(Item(f"→P{child + 1}", shape="plain"))
                item.children.append(echoes[child][-1] if child in drawn else items[child])
                item.children[-1].edge = move
                drawn.add(child)
        frames = []
        for step in self.steps:
            number, label = int(step["position"][1:]) - 1, _label(step)
            item = items[number]
            if item.shape == "box" or not blank:
                item.label = label
            for echo in () if blank else echoes[number]:
                echo.note = label
            frames.append(Frame(step["why"], item, label, echoes=echoes[number]))
        frames.append(Frame(self._verdict, items[0], items[0].label))
        title = f"retrograde analysis of {self._game}" if title is None else title
        return Picture(
            items[0], title, [_KEY.format(*rules.players)], frames if stepped and not blank else ()
        )


def _label(step: dict[str, Any]) -> str:
    if step["winner"] is None:
        return "draw"
    return f"{step['winner']} wins" + f" in {step['distance']}" * bool(step["distance"])


def backwards(start: Place, name: str, limit: int) -> RetrogradeTrace:
    graph, players = Graph(start.rules), start.rules.players
    if not graph.fits(start, limit):
        message = f"retrograde analysis is shown whole, and this game has over {limit:,} positions"
        raise NotApplicable(message, hint="raise --fold, or start later with --after")
    ends = {n: tuple(graph.weights[n]) for n, owner in enumerate(graph.owner) if owner == END}
    plain = set(ends.values()) <= {(1, -1), (-1, 1), (0, 0)} and set(graph.owner) <= {0, 1, END}
    if len(players) != 2 or start.rules.traits.hidden or not plain:
        message = (
            "a retrograde trace needs two players who take turns and see all, and only wins, losses and draws"
        )
        raise NotApplicable(message, hint="`pysolve solve --algorithm retrograde` gives the value")

    def won_by(seat: int) -> dict[int, tuple[int, int]]:
        attractor = Attractor(dict(enumerate(graph.children)), lambda n: graph.owner[n] != seat)
        return {n: (far, seat) for n, far in attractor.towards(n for n in ends if ends[n][seat] > 0).items()}

    won, steps = won_by(0) | won_by(1), []
    for n in sorted(range(len(graph)), key=lambda n: (n not in ends, n not in won, won.get(n, (0,))[0])):
        distance, winner = (won[n][0], players[won[n][1]]) if n in won else (None, None)
        step = {"position": f"P{n + 1}", "winner": winner, "distance": distance}
        if n in ends:
            reason = "the game is over"
        elif n not in won:
            reason = "it was never labelled, so neither side can force a win"
        elif graph.owner[n] == won[n][1]:
            result = next(
                child for child in graph.children[n] if won.get(child) == (won[n][0] - 1, won[n][1])
            )
            reason = f"{winner} can move to P{result + 1}, which is won"
        else:
            reason = f"every move of {players[graph.owner[n]]} leads to a win for {winner}"
        shown = start.rules.show(graph.places[n].state)
        steps.append(step | {"shown": shown, "why": f"P{n + 1}: {_label(step)}, as {reason}"})
    return RetrogradeTrace(steps, graph, name)
