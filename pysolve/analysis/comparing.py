"""`check --against`: whether two sets of rules are the same game, whatever their states and move order."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from pysolve.analysis.information import Recall, View
from pysolve.analysis.lockstep import Lockstep, Pair
from pysolve.analysis.problems import Finding, Problem, Problems, describe, listed
from pysolve.analysis.shapes import compare_shapes
from pysolve.analysis.survey import DEFAULT_POSITIONS, Survey
from pysolve.model.errors import NotApplicable, RuleError, describe_play
from pysolve.model.place import Place
from pysolve.model.rules import End, Node, Rules, Turn, successors


@dataclass
class Comparison:
    """`problem` is the first difference, by a shortest play unless a random play found it.

    Its kind is one of players, rules (a fault in either), moves, turn, ending, payoffs,
    probabilities, information and shape.
    """

    problem: Problem | None
    positions: int
    complete: bool
    random_plays: int = 0
    # The move names differ, so the games were compared by shape.
    renamed: bool = False
    # If so, the shapes are alike for this many moves.
    alike: float = 0
    notes: list[str] = field(default_factory=list)


def compare(
    left: Rules | Place,
    right: Rules | Place,
    names: tuple[str, str] = ("these rules", "the other rules"),
    limit: int = DEFAULT_POSITIONS,
    seed: int = 0,
    too_slow: Callable[[], bool] | None = None,
    by_shape: bool = True,
) -> Comparison:
    """Compare from the start, or from two positions. `names` are what messages call the two sides.

    Without `by_shape`, moves with other names are other moves.
    """
    ours, theirs = (side if isinstance(side, Place) else Place.start(side) for side in (left, right))
    if len(ours.rules.players) != len(theirs.rules.players):
        players = [listed(place.rules.players) for place in (ours, theirs)]
        message = f"the players are {players[0]} in {names[0]}, but {players[1]} in {names[1]}"
        return Comparison(Problem("players", message, tuple(ours.played())), 0, False)
    both = Lockstep(ours.rules, theirs.rules, names)
    survey = Survey(both.place(ours, theirs.state), limit, seed, too_slow)
    problems = Problems()
    result = Comparison(None, 0, False, notes=_notes(both))
    try:
        for place, node in survey.visits():
            if isinstance(node, RuleError):
                renaming = by_shape and isinstance(node, Finding) and node.kind == "moves"
                if not (renaming and _compare_by_shape(both, place, (ours, theirs), limit, result)):
                    problems.add_fault(node, place)
                break
        else:
            result.complete = survey.complete
            for player in range(len(both.players)) if _hidden(both) else ():
                result.complete &= _compare_information(both, survey, player, problems)
    except RuleError as fault:
        problems.add_fault(fault)
    result.problem = next(iter(problems.shortest_first()), result.problem)
    if not result.renamed:
        result.positions = len({state for state, _ in survey.nodes})
        result.random_plays = len(survey.plays)
    return result


def _hidden(both: Lockstep) -> bool:
    return both.left.traits.hidden or both.right.traits.hidden


def _notes(both: Lockstep) -> list[str]:
    notes = []
    if sorted(both.left.players) != sorted(both.right.players):
        pairs = zip(both.left.players, both.right.players, strict=True)
        notes.append(f"players are matched by their order: {', '.join(f'{a} is {b}' for a, b in pairs)}")
    if both.left.traits.par != both.right.traits.par:
        notes.append("the two score a draw differently, so payoffs are compared as wins, draws and losses")
    return notes


def _compare_by_shape(
    both: Lockstep, place: Place, starts: tuple[Place, Place], limit: int, result: Comparison
) -> bool:
    """Fill in the result if the moves at `place` differ in name only, or seem to. Otherwise False."""
    left, right = place.state_in(both)
    nodes = both.left.node(left), both.right.node(right)
    ours, theirs = ([move for move, _ in successors(node)] for node in nodes)
    depth = len(place.played()) - len(starts[0].played())
    # Otherwise the names have matched so far, and an odd one is more likely a wrong move.
    evidently = set(ours).isdisjoint(theirs) or (depth == 0 and len(ours) == len(theirs))
    if not evidently and len(ours) != len(theirs):
        return False

    def adapt(side: int, node: Node) -> Node:
        node = both.seated(node) if side else node
        return End(both.payoffs(node, starts[side].rules)) if isinstance(node, End) else node

    likeness = compare_shapes(*starts, limit, adapt)
    if likeness.depth < math.inf and not (evidently and (likeness.apart or likeness.depth > depth)):
        return False
    result.renamed, result.positions, result.alike = True, likeness.positions, likeness.depth
    result.complete = likeness.depth == math.inf and likeness.thorough and not _hidden(both)
    examples = [next((m for m in a if m not in b), a[0]) for a, b in ((ours, theirs), (theirs, ours))]
    result.notes.append(
        f"the move names differ ({examples[0]} in {both.names[0]}, {examples[1]} in {both.names[1]}), "
        "so the games' shapes are compared"
    )
    if _hidden(both) or not likeness.thorough:
        result.notes.append(
            "what is hidden or chosen at once is fully compared only under the same move names"
        )
    if likeness.apart:
        result.problem = _shape_problem(both, *likeness.apart)
    elif likeness.depth < math.inf:
        result.notes.append(f"the shapes were compared for the first {likeness.depth} moves")
    return True


def _shape_problem(both: Lockstep, left: Place, right: Place) -> Problem:
    ours, theirs = (
        describe(node, both.players, moves=True) for node in (left.node(), both.seated(right.node()))
    )
    message = (
        f"{ours} in {both.names[0]}, but {theirs} in {both.names[1]} "
        f"after its nearest match, {describe_play(right.played())}"
    )
    return Problem("shape", message, tuple(left.played()))


def _compare_information(both: Lockstep, survey: Survey, player: int, problems: Problems) -> bool:
    """The player must confuse the same positions in both games. True if all were tried."""
    sides = ((both.left, player), (both.right, both.seats[player]))

    def view_of(side: int) -> View:
        rules, seat = sides[side]

        def view(pair: Pair) -> Hashable:
            try:
                return rules.view(pair[side], seat) if rules.traits.hidden else pair
            except NotApplicable:
                return pair

        return view

    recall = Recall(survey, player, [view_of(0), view_of(1)])
    first: dict[Hashable, tuple[Hashable, Place]] = {}
    for place, _, memories in recall.decisions():
        nodes = [
            rules.node(state) for (rules, _), state in zip(sides, place.state_in(place.rules), strict=True)
        ]
        keys = [
            ("named", node.information_set)
            if isinstance(node, Turn) and node.information_set is not None
            else memory
            for node, memory in zip(nodes, memories, strict=True)
        ]
        for side in (0, 1):
            partner, other = first.setdefault((side, keys[side]), (keys[1 - side], place))
            if partner != keys[1 - side]:
                message = (
                    f"{both.players[player]} can tell this position from the one after "
                    f"{describe_play(other.played())} in {both.names[1 - side]}, "
                    f"but not in {both.names[side]}"
                )
                problems.add("information", message, place)
                return False
    return recall.complete
