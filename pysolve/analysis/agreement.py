"""Solvers, held to each other at every position of a graph."""

from collections.abc import Sequence

from pysolve.analysis.problems import Problems, listed
from pysolve.analysis.survey import Survey
from pysolve.graphs.attractor import Attractor
from pysolve.graphs.explore import BATCH, CHANCE, Graph
from pysolve.model.limits import budget
from pysolve.model.numbers import Value, show_decimal, show_value
from pysolve.model.place import Place
from pysolve.model.rules import End, Rules, Turn
from pysolve.model.solver import Answer, Solver
from pysolve.reference.places import place_in

# A sample has this share of the limit in all, and an endgame in it at most this share of the sample.
_SAMPLE_SHARE = 5
_ENDGAME_SHARE = 10


def region(survey: Survey, rules: Rules) -> Graph:
    """Positions that both solvers can finish: the whole game, or else endgames of the random plays."""
    graph = Graph(rules, impossible=True)
    if survey.complete:
        graph.fits(place_in(rules, survey.start), len(survey.places))
        return graph
    allowance = max(survey.limit // _SAMPLE_SHARE, BATCH)
    for place in survey.plays:
        if allowance <= 0:
            break
        if not isinstance(survey.nodes[place.state], End):
            continue
        before, room = len(graph), max(survey.limit // _SAMPLE_SHARE // _ENDGAME_SHARE, BATCH)
        while place is not survey.start and place.parent is not None:
            place = place.parent
            if not graph.fits(place_in(rules, place), before + room):
                break
        # An endgame that proves too large has cost time too.
        allowance -= max(len(graph) - before, room // 2)
    return graph


def answers_of(name: str, solver: Solver, graph: Graph) -> list[Answer]:
    """Parents come first, so that a search cannot just look up its children."""
    answers: list[Answer] = []
    for first in range(0, len(graph), BATCH):
        answers += solver.solve_each(graph.places[first : first + BATCH])
        budget().watcher.progress(len(answers), len(graph), f"positions solved by {name}")
    return answers


def compare_answers(graph: Graph, answers: dict[str, list[Answer]], problems: Problems) -> None:
    """All must have the last solver's values and sets of best moves, and each must play one of those."""
    tick = budget().tick
    *others, reference = answers
    for name in others:
        for position in range(len(graph)):
            tick(0)
            _compare_values(graph, position, {name: answers[name], reference: answers[reference]}, problems)
    turns = [position for position, owner in enumerate(graph.owner) if owner >= 0]
    for name, found in answers.items():
        chosen = {position: _chosen_child(graph, position, name, found, problems) for position in turns}
        for player in range(len(graph.rules.players)) if not problems else ():
            if (stalled := _stalls(graph, player, found, chosen)) is not None:
                whose = f"the best moves of {name} for {graph.rules.players[player]}"
                problems.add("progress", f"{whose} can go round in a circle for ever", graph.places[stalled])


def _compare_values(
    graph: Graph, position: int, answers: dict[str, list[Answer]], problems: Problems
) -> None:
    (name, ours), (other, theirs) = answers.items()
    one, two, place = ours[position], theirs[position], graph.places[position]
    for player, first, second in zip(graph.rules.players, one.values, two.values, strict=True):
        if max(first - second, second - first) > one.error + two.error:
            shown = f"{_shown(one, first)} by {name}, but {_shown(two, second)} by {other}"
            message = f"the value for {player} is {shown}"
            problems.add("value", message, place)
    if graph.owner[position] >= 0:
        slack = 4 * max(found[child].error for found in (ours, theirs) for child in graph.children[position])
        best = [_best(graph, position, found, 0) for found in (ours, theirs)]
        near = [_best(graph, position, found, slack) for found in (ours, theirs)]
        if not (set(best[0]) <= set(near[1]) and set(best[1]) <= set(near[0])):
            moves = [listed(_turn(place).moves[index][0] for index in indices) for indices in best]
            problems.add(
                "best moves", f"the best moves are {moves[0]} by {name}, but {moves[1]} by {other}", place
            )


def _best(graph: Graph, position: int, answers: Sequence[Answer], slack: Value) -> list[int]:
    values = [answers[child].values[graph.owner[position]] for child in graph.children[position]]
    least = max(values) - slack
    return [index for index, value in enumerate(values) if value >= least]


def _chosen_child(
    graph: Graph, position: int, name: str, answers: Sequence[Answer], problems: Problems
) -> int:
    budget().tick(0)
    place, answer, children = graph.places[position], answers[position], graph.children[position]
    moves = [move for move, _ in _turn(place).moves]
    slack = 2 * (answer.error + max(answers[child].error for child in children))
    best = {moves[index]: children[index] for index in _best(graph, position, answers, slack)}
    if answer.line and answer.line[0] in best:
        return best[answer.line[0]]
    played = answer.line[0] if answer.line else "no move"
    problems.add(
        "best move", f"{name} plays {played}, but by its own values the best moves are {listed(best)}", place
    )
    return children[0]


def _stalls(graph: Graph, player: int, answers: Sequence[Answer], chosen: dict[int, int]) -> int | None:
    """A position worth more than 0 from which the others can keep play going against the chosen moves."""
    hopeful = {p for p, a in enumerate(answers) if a.values[player] > a.error and graph.children[p]}
    moves = {}
    for position in hopeful:
        owner, children = graph.owner[position], graph.children[position]
        if owner == player:
            children = [chosen[position]]
        elif owner == CHANCE:
            children = [child for child, p in zip(children, graph.weights[position], strict=True) if p]
        moves[position] = children
    attractor = Attractor(moves, lambda position: graph.owner[position] != CHANCE)
    leaving = attractor.towards(position for position in range(len(answers)) if position not in hopeful)
    return min(hopeful.difference(leaving), default=None)


def _turn(place: Place) -> Turn:
    node = place.node()
    assert isinstance(node, Turn)
    return node


def _shown(answer: Answer, value: Value) -> str:
    return show_decimal(value) if answer.error and not isinstance(value, float) else show_value(value)
