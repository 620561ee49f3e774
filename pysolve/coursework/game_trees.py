"""Trees for a graded search that are cut from a real game."""

from fractions import Fraction
from random import Random

from pysolve.api.loading import open_source
from pysolve.api.play.playouts import roll
from pysolve.coursework.assignment import Assignment
from pysolve.coursework.matches.referee import LONGEST_GAME, require_playable
from pysolve.coursework.trees import OPPONENT, Case, Tree, walk
from pysolve.model.errors import NotApplicable
from pysolve.model.numbers import Exact
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Turn, mover

_MOST_NODES = 400
_HIGHEST = 6
# Students are told that no payoff is larger.
_WIN = 20


class _TooLarge(Exception):
    pass


def cases_from_game(assignment: Assignment) -> list[Case]:
    """What lies below positions from random plays, as deep as is small enough."""
    assert assignment.game
    random = Random(f"search {assignment.seed}")
    with open_source(*assignment.game, assignment.setup) as game:
        require_playable(game._session, game._place)
        if len(game.players) != 2:
            raise NotApplicable("a search assignment needs a game of two players")
        cases = [_case(assignment, game._place, random) for _ in range(assignment.trees)]
    nodes = [node for case in cases for _, node in walk(case.tree)]
    if assignment.algorithm != "expectiminimax" and any(node.odds for node in nodes):
        raise NotApplicable("this game has chance", hint='write algorithm = "expectiminimax"')
    again = any(c.children and c.player == node.player != "chance" for node in nodes for c in node.children)
    if again and not assignment.extra_turns:
        raise NotApplicable("in this game a player may move twice in a row", hint="write extra_turns = true")
    return list(dict.fromkeys(cases))


def _case(assignment: Assignment, place: Place, random: Random) -> Case:
    turns: list[Place] = []
    while not isinstance(node := place.node(), End) and len(turns) < LONGEST_GAME:
        turns += [place] * isinstance(node, Turn)
        place = roll(place, node, random)[0] if isinstance(node, Chance) else random.choice(place.children())
    if not turns:
        raise NotApplicable("this game can end before anyone has moved")
    # With no estimate, only endings tell moves apart.
    root = random.choice(turns if place.rules.traits.estimate else turns[-_HIGHEST:])
    for height in range(random.randint(2, _HIGHEST), 0, -1):
        try:
            tree = _cut(root, height, "max", [0])
        except _TooLarge:
            continue
        return Case(tree, random.randint(1, height) if assignment.depth_limit else None)
    raise NotApplicable(f"a position of this game has more than {_MOST_NODES} moves")


def _cut(place: Place, height: int, usual: str, count: list[int]) -> Tree:
    count[0] += 1
    if count[0] > _MOST_NODES:
        raise _TooLarge
    node, traits = place.node(), place.rules.traits
    seat = mover(node)
    if isinstance(node, End):
        return Tree(usual, _within(_WIN, (node.payoffs[0] - traits.par) * _WIN**traits.wins_are_infinite))
    player = usual if seat is None else ("max", "min")[seat]
    value = _within(_WIN - 1, place.ask(place.rules.estimate, 0) - traits.par) if traits.estimate else 0
    if height == 0:
        return Tree(player, value)
    if isinstance(node, Chance):
        outcomes = [(Fraction(odds), place.child(move, state)) for move, odds, state in node.outcomes if odds]
        below = tuple(_cut(child, height - 1, usual, count) for _, child in outcomes)
        return Tree("chance", value, below, tuple(odds for odds, _ in outcomes))
    return Tree(player, value, tuple(_cut(c, height - 1, OPPONENT[player], count) for c in place.children()))


def _within(most: int, value: Exact) -> int:
    return max(-most, min(most, round(value)))
