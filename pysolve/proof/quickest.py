"""The quickest forced wins near a position. A solver's winning move may take the long way round."""

from pysolve.model.errors import RuleError
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.place import Place
from pysolve.model.rules import End, Node, Turn
from pysolve.proof.checker import chooses
from pysolve.proof.ranks import ranks_towards

MAX_POSITIONS = 20_000
_BATCH = 20


class QuickestWins:
    """For two players and no chance. It looks at the nearest positions only, so it may not know."""

    def __init__(self, start: Place) -> None:
        states = [start.state]
        self._numbers = {start.state: 0}
        self._nodes: list[Node | RuleError] = []
        following: list[list[int]] = []
        while len(states) < MAX_POSITIONS and (batch := states[len(following) : len(following) + _BATCH]):
            budget().tick(len(batch))
            for node in start.rules.nodes(batch):
                results = [state for _, state in node.moves] if isinstance(node, Turn) else []
                for state in results:
                    if self._numbers.setdefault(state, len(states)) == len(states):
                        states.append(state)
                self._nodes.append(node)
                following.append([self._numbers[state] for state in results])
        following += [[] for _ in range(len(states) - len(following))]
        self._ranks = self._won_by(0, following) | self._won_by(1, following)

    def _won_by(self, seat: int, following: list[list[int]]) -> dict[int, tuple[int, int]]:
        nodes = list(enumerate(self._nodes))
        wins = [number for number, node in nodes if isinstance(node, End) and node.payoffs[seat] > 0]
        own = {number for number, node in nodes if isinstance(node, Turn) and chooses(seat, 1, node)}
        ranks = ranks_towards(wins, following, lambda number: number not in own)
        return {number: (seat, rank) for number, rank in ranks.items()}

    def line(self, place: Place) -> list[Move] | None:
        """The winner hurries and the loser holds out, so no defence lasts longer than this line."""
        number = self._numbers.get(place.state, -1)
        if number not in self._ranks:
            return None
        line = []
        while isinstance(node := self._nodes[number], Turn):
            winner, rank = self._ranks[number]
            steps = ((move, self._numbers[state]) for move, state in node.moves)
            move, number = next(step for step in steps if self._ranks.get(step[1]) == (winner, rank - 1))
            line.append(move)
        return line
