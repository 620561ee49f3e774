"""Every position's values, with how long the side that gains can be made to wait for them."""

from pysolve.graphs.attractor import Attractor
from pysolve.graphs.explore import CHANCE, END
from pysolve.model.rules import Rules
from pysolve.reference.retrograde import Retrograde


class Tabulation(Retrograde):
    """`settle` raises TrialOver rather than list more than `limit` positions."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._ranks: dict[int, tuple[int, dict[int, int]]] = {}

    def ranks(self, player: int) -> dict[int, int]:
        """Where the player's value is not 0: the moves to an end, or to chance that can change the value.

        Both sides keep to moves that hold the value. The one that gains by it hurries, and the other delays.
        """
        graph, values = self.graph, self.values[player]
        if player not in self._ranks or self._ranks[player][0] != len(graph):
            keeping, targets = {}, []
            for position, (owner, children) in enumerate(zip(graph.owner, graph.children, strict=True)):
                if value := values[position]:
                    same = [child for child in children if values[child] == value]
                    if owner == END or (owner == CHANCE and len(same) < len(children)):
                        targets.append(position)
                    else:
                        keeping[position] = same

            def delays(position: int) -> bool:
                owner = graph.owner[position]
                return owner != CHANCE and (owner == player) == (values[position] < 0)

            self._ranks[player] = len(graph), Attractor(keeping, delays).towards(targets)
        return self._ranks[player][1]
