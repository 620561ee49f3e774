"""The trees on which a search is graded: random ones, and enough to show every known mistake."""

from dataclasses import dataclass
from random import Random

from pysolve.coursework import faulty_searches
from pysolve.coursework.assignment import Assignment
from pysolve.coursework.faulty_searches import Style
from pysolve.coursework.game_trees import cases_from_game
from pysolve.coursework.trees import OPPONENT, Case, Tree, random_odds, size
from pysolve.coursework.verdicts import Answer, Key, key_for

_WITNESSES = 2
_MOST_NODES = 120
_MOST_DRAWS = 1000


@dataclass(frozen=True)
class Suite:
    """The smallest trees come first, so that one that never ends is easy to read."""

    keys: list[Key]
    faults: list[str]
    prunes: bool


def make_suite(assignment: Assignment) -> Suite:
    prunes = assignment.algorithm == "alphabeta"
    faults = faulty_searches.possible_faults(
        assignment.algorithm, depth_limit=assignment.depth_limit, extra_turns=assignment.extra_turns
    )
    grower = _Grower(assignment)
    cases = (
        cases_from_game(assignment) if assignment.game else [grower.case() for _ in range(assignment.trees)]
    )
    keys = [key_for(case, prunes, assignment.cutoff) for case in cases]
    styles = faulty_searches.COMMON_STYLES if prunes else [faulty_searches.MINIMAX]
    wanted: list[tuple[Style, tuple[str, ...]]] = [(style, (fault,)) for style in styles for fault in faults]
    if prunes:
        wanted += [
            (style._replace(last_best=(side,)), ())
            for style in styles
            if style != faulty_searches.STRICT
            for side in faulty_searches.BOTH
        ]
    for style, chosen in wanted:
        missing = _WITNESSES
        for key in keys:
            missing -= _shows(key, style, chosen)
            if not missing:
                break
        for _ in range(_MOST_DRAWS):
            if not missing:
                break
            key = key_for(grower.case(shared="cached_bound" in chosen), prunes, assignment.cutoff)
            if _shows(key, style, chosen):
                keys.append(key)
                missing -= 1
    return Suite(sorted(keys, key=lambda key: size(key.case.tree)), faults, prunes)


def _shows(key: Key, style: Style, faults: tuple[str, ...]) -> bool:
    run = faulty_searches.run(key.case, style, faults)
    return bool(key.failures(Answer(run.value, run.move or "none", run.read)))


class _Grower:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.random = Random(f"search {assignment.seed}")
        self.values = range(0)
        self.met: dict[tuple[int, str], list[Tree]] | None = None

    def case(self, shared: bool = False) -> Case:
        random = self.random
        while True:
            height = random.choice((4, 5) if shared else (1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6))
            # Narrow ranges give ties, and those on one side of 0 show a wrong starting value.
            self.values = random.choice(
                (range(-20, 21), range(-20, 21), range(-3, 4), range(1, 10), range(-9, 0))
            )
            self.met = {} if shared else None
            tree = self.inner(height, random.choice(("max", "max", "min")))
            if size(tree) <= _MOST_NODES:
                depth = height if shared else random.randint(1, height)
                return Case(tree, depth if self.assignment.depth_limit else None, shared)

    def node(self, height: int, player: str) -> Tree:
        random = self.random
        if height == 0 or random.random() < 0.08:
            return Tree(player, random.choice(self.values))
        if self.assignment.algorithm == "expectiminimax" and random.random() < 0.4:
            children = tuple(self.node(height - 1, player) for _ in range(random.choice((2, 2, 3))))
            return Tree("chance", random.choice(self.values), children, random_odds(random, len(children)))
        if self.met is None:
            return self.inner(height, player)
        earlier = self.met.setdefault((height, player), [])
        if not earlier or random.random() < 0.5:
            earlier.append(self.inner(height, player))
            return earlier[-1]
        return random.choice(earlier)

    def inner(self, height: int, player: str) -> Tree:
        random = self.random
        children = []
        for _ in range(random.choice((1, 2, 2, 2, 3, 3, 3, 4))):
            again = self.assignment.extra_turns and random.random() < 0.2
            children.append(self.node(height - 1, player if again else OPPONENT[player]))
        return Tree(player, random.choice(self.values), tuple(children))
