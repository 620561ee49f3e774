"""Random trees that are all different, equally hard, and show what the lecturer asked for."""

from collections.abc import Collection
from dataclasses import dataclass
from random import Random

from pysolve.coursework import faulty_searches
from pysolve.coursework.faulty_searches import EQUAL, STRICT
from pysolve.coursework.trees import Case, Tree, random_odds, tree_text
from pysolve.model.errors import InputError
from pysolve.model.limits import budget
from pysolve.model.options import CUTOFFS

MAX_LEAVES = 1024
MAX_PAYOFF = 9999
FEATURES = ("alpha", "beta", "deep", "tie", "chance")
# The levels of max and min that each needs.
_LEVELS = {"alpha": 2, "beta": 3, "deep": 4, "tie": 2}
_WORDS = {"alpha": "an alpha cut", "beta": "a beta cut", "deep": "a deep cutoff", "tie": "a cut on a tie"}
_PILOT = 101
# Drawing gives up after about this many leaves, whatever the size of the trees.
_PATIENCE = 60_000
_LEAST_DRAWS = 300


@dataclass(frozen=True)
class Shape:
    """With chance, the last of the `depth` levels is chance's."""

    branching: int
    depth: int
    values: tuple[int, int]
    require: tuple[str, ...]
    cutoff: str | None


def checked_shape(
    branching: int, depth: int, values: tuple[int, int] | None, require: Collection[str], cutoff: str | None
) -> Shape:
    for name, number in (("branching", branching), ("depth", depth)):
        if type(number) is not int or number < 2:
            raise InputError(f"{name} must be a whole number of at least 2, or nothing can be cut")
    if depth > MAX_LEAVES or branching**depth > MAX_LEAVES:
        raise InputError(f"such a tree is past the limit of {MAX_LEAVES:,} leaves")
    for feature in set(require) - set(FEATURES):
        raise InputError(f"there is no feature {feature!r}", hint=f"choose from {', '.join(FEATURES)}")
    if cutoff not in (None, *CUTOFFS):
        raise InputError(f"there is no cutoff {cutoff!r}", hint=f"choose {' or '.join(CUTOFFS)}")
    for feature in {"alpha", *require} & _LEVELS.keys():
        if depth < (least := _LEVELS[feature] + ("chance" in require)):
            above = " above chance" * ("chance" in require)
            raise InputError(f"{_WORDS[feature]}{above} needs a depth of at least {least}")
    # A tiny tree needs a wide range, so that two students are not dealt the same one.
    values = values or (1, 20 if branching**depth > 6 else 99)
    if len(values) != 2 or not all(type(each) is int and abs(each) <= MAX_PAYOFF for each in values):
        raise InputError(f"values are two whole numbers from {-MAX_PAYOFF} to {MAX_PAYOFF}")
    if values[0] >= values[1]:
        raise InputError("values are the lowest payoff and then a higher one")
    return Shape(branching, depth, (values[0], values[1]), tuple(sorted(set(require))), cutoff)


class Dealer:
    """A student's tree depends on the shape, the seed and the id, and on others only if it is taken."""

    def __init__(self, shape: Shape, seed: int) -> None:
        self.shape, self.seed = shape, seed
        self._draws = max(_LEAST_DRAWS, _PATIENCE // shape.branching**shape.depth)
        self._style = STRICT if shape.cutoff == "strict" else EQUAL
        random = Random("pilot")
        works: list[int] = []
        for _ in range(self._draws):
            tree = self._grow(random)
            if self._suits(tree, run := faulty_searches.run(Case(tree), self._style)):
                works.append(len(run.read))
            if len(works) == _PILOT:
                break
        if len(works) < 5:
            raise InputError(
                "trees with all that is required are too rare",
                hint="require less, deepen the tree, or for ties narrow the --values",
            )
        # The commonest work, give or take one leaf. Each student may need many draws to meet it.
        self._work = max(sorted(set(works)), key=lambda middle: sum(abs(w - middle) <= 1 for w in works))
        self._draws *= 20 if shape.branching**shape.depth > 8 else 1

    def deal(self, student: str, taken: Collection[str]) -> str:
        """A tree's text, which is not among those taken."""
        random = Random(f"{self.seed} {student}")
        for _ in range(self._draws):
            tree = self._grow(random)
            run = faulty_searches.run(Case(tree), self._style)
            if (
                abs(len(run.read) - self._work) <= 1
                and self._suits(tree, run)
                and tree_text(tree) not in taken
            ):
                return tree_text(tree)
        raise InputError(
            f"only {len(taken):,} different, equally hard trees of this shape were found",
            hint="widen the --values, or enlarge the tree",
        )

    def _suits(self, tree: Tree, run: faulty_searches.Run) -> bool:
        case, require = Case(tree), self.shape.require
        if not run.cuts or ("alpha" in require and "min" not in run.cuts):
            return False
        if "beta" in require and "max" not in run.cuts:
            return False
        if "deep" in require and faulty_searches.run(case, self._style, ("no_deep_cutoff",)).read == run.read:
            return False
        if "tie" in require:
            return faulty_searches.run(case, STRICT).read != faulty_searches.run(case, EQUAL).read
        # Where either rule may be followed, both must find a cut.
        return self.shape.cutoff is not None or bool(faulty_searches.run(case, STRICT).cuts)

    def _grow(self, random: Random) -> Tree:
        budget().tick(0)
        width, (low, high) = self.shape.branching, self.shape.values
        level = [
            Tree("max", value) for value in random.choices(range(low, high + 1), k=width**self.shape.depth)
        ]
        for depth in reversed(range(self.shape.depth)):
            chance = "chance" in self.shape.require and depth == self.shape.depth - 1
            player = "chance" if chance else ("max", "min")[depth % 2]
            level = [
                Tree(
                    player,
                    0,
                    tuple(level[start : start + width]),
                    random_odds(random, width) if chance else (),
                )
                for start in range(0, len(level), width)
            ]
        return level[0]
