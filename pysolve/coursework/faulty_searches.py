"""One search that can be run in every correct style, and with each known mistake put in on purpose."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import inf
from typing import NamedTuple

from pysolve.coursework.trees import OPPONENT, Case, Tree, child_path

BOTH = ("max", "min")
Number = int | Fraction | float

# A fault is a mistake's name, and after a slash the form that it takes.
_ANY_SEARCH = (
    "players_swapped",
    "assumes_max_starts",
    "negamax_sign/child",
    "negamax_sign/leaf",
    "starts_at_zero/both",
    "starts_at_zero/max",
    "starts_at_zero/min",
)
_PRUNING = (
    "never_prunes",
    "prunes_one_side/max",
    "prunes_one_side/min",
    "window_reset",
    "no_deep_cutoff",
    "overwrites_bound/both",
    "overwrites_bound/max",
    "overwrites_bound/min",
    "shared_bounds",
    "starts_at_zero/alpha",
    "starts_at_zero/beta",
    "right_to_left",
    "cached_bound",
    "negamax_window/negated",
    "negamax_window/swapped",
)
_DEPTH = ("depth_off_by_one/short", "depth_off_by_one/long", "rounds_for_moves")
_CHANCE = ("chance_divided_twice", "chance_unweighted")


def possible_faults(algorithm: str, *, depth_limit: bool = False, extra_turns: bool = False) -> list[str]:
    own = {"alphabeta": _PRUNING, "minimax": ("prunes_in_minimax",), "expectiminimax": _CHANCE}[algorithm]
    return [*_ANY_SEARCH, *own, *_DEPTH * depth_limit, *["assumes_alternation"] * extra_turns]


class Style(NamedTuple):
    """Ways of writing a search. A mistake shows differently in each."""

    prunes: bool = True
    # The players who cut only when alpha > beta.
    strict: tuple[str, ...] = ()
    # "soft" is the best value, "bound" is no worse than the node's own bound, "hard" is inside the window.
    returns: str = "soft"
    narrows_by_best: bool = False
    tests_best: bool = False
    # The players who take the last of several moves that seem best.
    last_best: tuple[str, ...] = ()


EQUAL = Style()
STRICT = Style(strict=BOTH)
MINIMAX = Style(prunes=False)
COMMON_STYLES = [rule._replace(returns=returns) for rule in (EQUAL, STRICT) for returns in ("soft", "hard")]
ALL_STYLES = [
    Style(True, *choices)
    for choices in product(
        (EQUAL.strict, STRICT.strict), ("soft", "hard", "bound"), (False, True), (False, True)
    )
]


@dataclass
class Run:
    """What a search did. `cuts` holds the player at each node where moves were skipped."""

    value: Number
    move: int | None
    read: frozenset[str]
    cuts: list[str]


def run(case: Case, style: Style = EQUAL, faults: tuple[str, ...] = ()) -> Run:
    return _Search(case, style, faults).run()


class _Search:
    def __init__(self, case: Case, style: Style, faults: tuple[str, ...]) -> None:
        self.case, self.style = case, style
        self.forms = {name: form for name, _, form in (fault.partition("/") for fault in faults)}
        self.prunes = (style.prunes or "prunes_in_minimax" in faults) and "never_prunes" not in faults
        self.swapped = ("players_swapped" in faults) != (
            "assumes_max_starts" in faults and case.tree.player == "min"
        )
        self.read: set[str] = set()
        self.cuts: list[str] = []
        self.cache: dict[Tree, Number] = {}
        self.shared: dict[str, Number] = {"max": -inf, "min": -inf}

    def run(self) -> Run:
        depth = inf if self.case.depth is None else self.case.depth
        depth += {"short": -1, "long": 1}.get(self.forms.get("depth_off_by_one", ""), 0)
        depth *= 2 if "rounds_for_moves" in self.forms else 1
        zero = self.forms.get("starts_at_zero")
        alpha, beta = 0 if zero == "alpha" else -inf, 0 if zero == "beta" else inf
        value, move = self.visit(self.case.tree, "", alpha, beta, depth, self.case.tree.player)
        return Run(value, move, frozenset(self.read), self.cuts)

    def visit(
        self, node: Tree, path: str, alpha: Number, beta: Number, depth: float, next_up: str
    ) -> tuple[Number, int | None]:
        player = next_up if "assumes_alternation" in self.forms else node.player
        if not node.children or depth <= 0:
            self.read.add(path)
            unturned = player == "min" and self.forms.get("negamax_sign") == "leaf"
            return -node.value if unturned else node.value, None
        if node.odds:
            return self.expect(node, path, depth, next_up), None
        if not (self.case.shared and "cached_bound" in self.forms):
            return self.choose(node, path, alpha, beta, depth, player)
        if node in self.cache:
            return self.cache[node], None
        self.cache[node], move = self.choose(node, path, alpha, beta, depth, player)
        return self.cache[node], move

    def expect(self, node: Tree, path: str, depth: float, next_up: str) -> Number:
        total: Number = 0
        for number, (odds, child) in enumerate(zip(node.odds, node.children, strict=True), 1):
            value, _ = self.visit(child, child_path(path, number), -inf, inf, depth - 1, next_up)
            total += value if "chance_unweighted" in self.forms else odds * value
        return total / len(node.odds) if self.forms.keys() & _CHANCE else total

    def choose(
        self, node: Tree, path: str, alpha: Number, beta: Number, depth: float, turn: str
    ) -> tuple[Number, int | None]:
        """Works in the mover's view, where `low` is the mover's own bound and higher is better."""
        forms, style = self.forms, self.style
        player = OPPONENT[turn] if self.swapped else turn
        sign = 1 if player == "max" else -1
        low, high = floor, _ = (alpha, beta) if sign > 0 else (-beta, -alpha)
        best: Number = 0 if forms.get("starts_at_zero") in ("both", player) else -inf
        move = None
        cuts = self.prunes and forms.get("prunes_one_side") != OPPONENT[player]
        moves = list(enumerate(node.children, 1))[:: -1 if "right_to_left" in forms else 1]
        for number, child in moves:
            window = self.window_below(low, high, best, sign, path)
            result, _ = self.visit(child, child_path(path, number), *window, depth - 1, OPPONENT[turn])
            result *= -sign if forms.get("negamax_sign") == "child" else sign
            if result > best or (result == best and player in style.last_best):
                best, move = result, number
            latest = best if style.narrows_by_best else result
            low = latest if forms.get("overwrites_bound") in ("both", player) else max(low, latest)
            if "shared_bounds" in forms:
                low = self.shared[player] = max(self.shared[player], latest)
                high = -self.shared[OPPONENT[player]]
            reached = best if style.tests_best else low
            if cuts and (reached > high or (reached == high and player not in style.strict)):
                self.cuts += [player] * (number != moves[-1][0])
                break
        if style.returns != "soft":
            best = max(best, floor)
        return sign * (min(best, high) if style.returns == "hard" else best), move

    def window_below(
        self, low: Number, high: Number, best: Number, sign: int, path: str
    ) -> tuple[Number, Number]:
        """Alpha and beta for the next child, in max's view."""
        if "window_reset" in self.forms and not path:
            return -inf, inf
        if "no_deep_cutoff" in self.forms:
            low, high = best, inf
        alpha, beta = (low, high) if sign > 0 else (-high, -low)
        unflipped = {"negated": (beta, alpha), "swapped": (-alpha, -beta)}
        return unflipped.get(self.forms.get("negamax_window", ""), (alpha, beta))
