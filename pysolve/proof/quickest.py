"""The quickest forced wins near a position. A solver's winning move may take the long way round."""

from pysolve.graphs.attractor import Attractor
from pysolve.graphs.explore import Walk
from pysolve.model.errors import RuleError
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.place import Place
from pysolve.model.rules import End, Node, Turn
from pysolve.proof.checker import chooses

MAX_POSITIONS = 20_000
_BATCH = 20


class QuickestWins:
    """For two players and no chance. It looks at the nearest positions only, so it may not know."""

    def __init__(self, start: Place) -> None:
        self._walk = Walk(start)
        self._nodes: list[Node | RuleError] = []
        for batch in self._walk.batches(MAX_POSITIONS, _BATCH):
            budget().tick(len(batch))
            for node in start.rules.nodes([place.state for place in batch]):
                self._walk.expand(node.moves if isinstance(node, Turn) else ())
                self._nodes.append(node)
        self._ranks = self._won_by(0) | self._won_by(1)

    def _won_by(self, seat: int) -> dict[int, tuple[int, int]]:
        nodes = list(enumerate(self._nodes))
        wins = [number for number, node in nodes if isinstance(node, End) and node.payoffs[seat] > 0]
        own = {number for number, node in nodes if isinstance(node, Turn) and chooses(seat, 1, node)}
        ranks = Attractor(dict(enumerate(self._walk.children)), lambda n: n not in own).towards(wins)
        return {number: (seat, rank) for number, rank in ranks.items()}

    def line(self, place: Place) -> list[Move] | None:
        """The winner hurries and the loser holds out, so no defence lasts longer than this line."""
        number = self._walk.number.get(place.state, -1)
        if number not in self._ranks:
            return None
        line = []
        while isinstance(node := self._nodes[number], Turn):
            winner, rank = self._ranks[number]
            steps = ((move, self._walk.number[state]) for move, state in node.moves)
            move, number = next(step for step in steps if self._ranks.get(step[1]) == (winner, rank - 1))
            line.append(move)
        return line
