"""An engine behind the solver protocol.

Engines know keys, not moves. The moves of a line are found by following its keys in the interpreter,
which also checks every step of it against the rules.
"""

from collections.abc import Callable, Sequence

from pysolve.language.python.game_rules import GameRules
from pysolve.model.errors import NotApplicable, RuleError
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.place import Place
from pysolve.model.rules import End, Turn
from pysolve.model.solver import Answer, ReplayMismatch, Solver
from pysolve.reference.places import place_in

from .canonical import canonical_form
from .engine import Engine, SearchResult, Stopped
from .form.program import Program, StopReason

ALGORITHM = "auto"
_REASONS = {
    StopReason.CYCLE: "play can repeat a position (a cycle)",
    StopReason.NOT_ZERO_SUM: "it is not zero-sum: the payoffs of an ending do not cancel",
}


class OutOfScope(NotApplicable):
    """The search met something that the compiled engines do not take."""


def refusal(reason: str, moves: Sequence[str] | None = None) -> OutOfScope:
    message = f"the compiled search does not take this game, as {reason}"
    return OutOfScope(message, hint="leave out --engine native", moves=moves)


class CompiledSolver(Solver):
    def __init__(self, rules: GameRules, program: Program, engine: Engine) -> None:
        self._rules = rules
        self.assumes = ("symmetry",) if program.assumes_symmetry else ()
        self._program, self._searcher = program, engine
        self._key, self._canonical = program.layout.key, canonical_form(program)

    def solve(self, place: Place) -> Answer:
        key = self._key(place.state_in(self._rules))
        budget().bounds.begin(place, key, self.assumes)
        self._searcher.pose(key)
        return self._answers([place], whole_line=True)[0]

    def solve_each(self, places: Sequence[Place]) -> list[Answer]:
        return self._answers(places, whole_line=False)

    def solve_moves(self, place: Place) -> list[Answer]:
        return self._answers(place.children(), whole_line=False, in_parallel=True)

    def close(self) -> None:
        self._searcher.close()

    def _answers(self, places: Sequence[Place], whole_line: bool, in_parallel: bool = False) -> list[Answer]:
        places = [place_in(self._rules, place) for place in places]
        nodes = [place.node() for place in places]
        unended = [place for place, node in zip(places, nodes, strict=True) if isinstance(node, Turn)]
        findings = iter(self._search(unended, whole_line, in_parallel))
        answers = []
        for place, node in zip(places, nodes, strict=True):
            if isinstance(node, End):
                answers.append(Answer(node.payoffs, [], 1, ALGORITHM))
                continue
            assert isinstance(node, Turn)
            finding = next(findings)
            first = -finding.value if node.player else finding.value
            line = self._line(place, node, finding, first, whole_line)
            answers.append(Answer([first, -first], line, finding.nodes, ALGORITHM, assumes=self.assumes))
        return answers

    def _search(
        self, places: Sequence[Place], whole_line: bool, in_parallel: bool = False
    ) -> list[SearchResult]:
        keys = [self._key(place.state_in(self._rules)) for place in places]
        try:
            return self._searcher.search(keys, whole_line, in_parallel) if keys else []
        except Stopped as stop:
            place = places[stop.question]
            for key in stop.path:
                place = self._step(place, place.node(), key)
            raise self._explain(place, stop.trouble) from None

    def _explain(self, place: Place, trouble: StopReason) -> Exception:
        """The interpreter raises a fault in its own words, with the line of the rule."""
        if trouble == StopReason.CYCLE:
            return refusal(_REASONS[trouble], place.played())
        for child in place.children():
            if isinstance(node := child.node(), End) and node.payoffs[0] != -node.payoffs[1]:
                return refusal(_REASONS[StopReason.NOT_ZERO_SUM], child.played())
        return ReplayMismatch()

    def _line(self, place: Place, node: object, finding: SearchResult, first: int, whole: bool) -> list[Move]:
        """`first` is the value for the first player, which best play keeps."""
        line: list[Move] = []
        pending = finding.line[::-1]
        while isinstance(node, Turn):
            budget().tick(0)
            searched = bool(pending)
            place = (
                self._step(place, node, pending.pop()) if searched else self._plain_move(place, node, first)
            )
            assert place.move is not None
            line.append(place.move)
            if not whole:
                return line
            node = place.node()
            if not searched and isinstance(node, Turn):
                pending = self._search([place], True)[0].line[::-1]
        if not isinstance(node, End) or node.payoffs[0] != first:
            raise ReplayMismatch
        return line

    def _step(self, place: Place, node: object, key: int) -> Place:
        for move, state in node.moves if isinstance(node, Turn) else ():
            if self._canonical(self._key(state)) == key:
                return place.child(move, state)
        raise ReplayMismatch

    def _plain_move(self, place: Place, node: Turn, first: int) -> Place:
        """A best move that needed no search: it ends the game, or all moves lose."""
        children = [place.child(move, state) for move, state in node.moves]
        if first == (self._program.top if node.player else -self._program.top):
            return _first(children, lambda end: end is None) or children[0]
        if found := _first(children, lambda end: end is not None and end.payoffs[0] == first):
            return found
        raise ReplayMismatch


def _first(places: Sequence[Place], suits: Callable[[End | None], bool]) -> Place | None:
    for place in places:
        try:
            node = place.node()
        except RuleError:
            # The search had no need to look here.
            continue
        if suits(node if isinstance(node, End) else None):
            return place
    return None
