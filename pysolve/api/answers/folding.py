"""Chooses the part of a recorded search that is drawn, and asks the rules what its nodes look like."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from pysolve.model.errors import NotApplicable, RuleError
from pysolve.model.limits import budget
from pysolve.model.place import Place
from pysolve.model.rules import mover
from pysolve.model.trace import MAX_DEPTH, Visit
from pysolve.reference.limited import Leaf, SearchTree
from pysolve.reference.searches import kind_of

DEFAULT_FOLD = 150
MAX_FOLD = 5_000


class Folding:
    """Unfolds at most `limit` nodes: best play, then level by level, then the pruned subtrees if all fit."""

    def __init__(self, tree: SearchTree, seat: int, limit: int) -> None:
        self._tree = tree
        self._seat = seat
        self._maxn = tree.options.algorithm == "maxn"
        self._room = limit - 1
        self._places: dict[Visit, tuple[Place, int]] = {}

    def unfold(self, root: Visit, place: Place, line: list[int]) -> list[Visit]:
        """`line` has the numbers of the best moves. Returns its nodes, as far as they are drawn."""
        self._describe(root, place, 0)
        best = [root]
        if len(root.children) > self._room:
            # Even the first level is too wide: draw the best move, and as many others as fit.
            first = sorted(root.children, key=lambda child: [child.number] != line[:1])
            self._open(root, first[: self._room])
        for number in line:
            if not self._try_open(best[-1]):
                break
            best.append(next(child for child in best[-1].children if child.number == number))
        queue = deque([root])
        while queue and self._try_open(queue[0]):
            queue += (child for child in queue.popleft().searched() if child in self._places)
        if not queue:
            self._open_pruned()
        return best

    def _open_pruned(self) -> None:
        queue = [visit for visit in self._places if visit.fate == "pruned"]
        stubs = list(queue)
        for visit in queue:
            if self._places[visit][1] >= MAX_DEPTH or not self._try_open(visit):
                for stub in stubs:
                    stub.folded = not stub.is_leaf
                return
            queue += (child for child in visit.children if child.fate == "pruned")

    def _try_open(self, visit: Visit) -> bool:
        if visit.folded and len(visit.children) <= self._room:
            self._open(visit, visit.children)
        return not visit.folded

    def _open(self, visit: Visit, children: Sequence[Visit]) -> None:
        visit.folded = False
        self._room -= len(children)
        place, depth = self._places[visit]
        results = place.children() if children else []
        for child in children:
            self._describe(child, results[child.number - 1], depth + 1)

    def _describe(self, visit: Visit, place: Place, depth: int) -> None:
        budget().tick(0)
        self._places[visit] = place, depth
        rules = place.rules
        visit.move = place.move if depth else None
        visit.unknown = rules.unknown_leaves.get(place.state, "")
        # A fault where the search never went, or in showing a position, is no reason to withhold the trace.
        with suppress(RuleError, NotApplicable):
            if visit.fate != "searched":
                self._peek(visit, place, depth)
            if (self._maxn or len(rules.players) > 2) and visit.kind in ("max", "min"):
                visit.mover = rules.players[mover(place.node()) or 0]
            if hasattr(rules, "names"):
                visit.name = rules.names.get(place.state, "")
            else:
                visit.board = rules.board(place.state)
                visit.position = rules.show(place.state)
        visit.folded = not visit.is_leaf

    def _peek(self, visit: Visit, place: Place, depth: int) -> None:
        node = self._tree.expand(place, depth)
        visit.kind = kind_of(node, self._seat)
        if isinstance(node, Leaf):
            visit.value = node.payoffs[self._seat]
            visit.payoffs = tuple(node.payoffs) if self._maxn else None
        else:
            visit.kind = "max" if self._maxn and node.player is not None else visit.kind
            visit.branch([number for number, _ in node.branches], node.odds, node.dropped)
