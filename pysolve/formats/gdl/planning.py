"""How to evaluate the rules top-down: the order of conditions, and which answers to remember."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from pysolve.formats.gdl.description import Relations
from pysolve.formats.gdl.logic import (
    DOES,
    GOAL,
    INIT,
    LEGAL,
    NEXT,
    TERMINAL,
    TRUE,
    Compound,
    Condition,
    Rule,
    Signature,
    Variable,
    binds,
    builds_terms,
    sentences,
    variables,
)
from pysolve.model.limits import budget

_ASKED_ONCE = (INIT, LEGAL, NEXT, GOAL, TERMINAL)
# In calls, about where a table starts to cost less than working an answer out again.
_WORTH_A_TABLE = 1_000
_REPEATS_OF_A_PROJECTION = 4


def tabled_relations(game: Relations) -> set[Signature]:
    """Static relations, so that they are computed once; recursive ones, so that they end; and costly ones."""
    tabled = set()
    effort: dict[Signature, int] = {}
    asked_by_rules = {used for uses in game.uses.values() for used in uses}
    for relation in (relation for group in game.groups for relation in group):
        rules = [rule for rule in game.relations.get(relation, ()) if rule.body]
        if not rules or (relation in _ASKED_ONCE and relation not in asked_by_rules):
            continue
        calls = sum(_effort(rule, effort) for rule in rules)
        if not game.reads[relation] or game.is_recursive(relation) or calls > _WORTH_A_TABLE:
            tabled.add(relation)
        else:
            effort[relation] = calls
    return tabled


def _effort(rule: Rule, effort: dict[Signature, int]) -> int:
    calls = sum(effort.get(used.signature, 1) for used, _ in sentences(*rule.body))
    drops_variables = variables(*rule.body).keys() - variables(rule.head).keys()
    return calls * (_REPEATS_OF_A_PROJECTION if drops_variables else 1)


def in_order(
    game: Relations, rule: Rule, given: Set[Variable]
) -> Iterator[tuple[Condition, frozenset[Variable]]]:
    """Each condition, with the variables that are bound when its turn comes.

    A test comes as soon as its variables are bound, and never before.
    """
    bound = frozenset(given)
    waiting = [_Waiting(each, frozenset(variables(each)), _deepens(game, rule, each)) for each in rule.body]
    while waiting:
        budget().tick(0)
        place = min(range(len(waiting)), key=lambda place: _urgency(waiting[place], bound, place))
        if waiting[place].variables and not waiting[place].variables & bound:
            place = _scan_instead(waiting, place)
        chosen = waiting.pop(place)
        yield chosen.condition, bound
        bound |= chosen.variables


class _Waiting(NamedTuple):
    condition: Condition
    variables: frozenset[Variable]
    deepens: bool


def _deepens(game: Relations, rule: Rule, condition: Condition) -> bool:
    """Whether a recursive call wraps a variable. Only the other conditions put an end to that."""
    head = rule.head.signature
    return any(game.recurs(head, used.signature) and builds_terms(used) for used, _ in sentences(condition))


def _scan_instead(waiting: list[_Waiting], place: int) -> int:
    """One pass over the state costs less than a pass for each answer of an unconstrained condition."""
    chosen = waiting[place]
    if chosen.condition.name in (TRUE.name, DOES.name):
        return place
    for other, (condition, own, _) in enumerate(waiting):
        if isinstance(condition, Compound) and condition.signature == TRUE and chosen.variables <= own:
            return other
    return place


def _urgency(waiting: _Waiting, bound: frozenset[Variable], place: int) -> int:
    """Lower is sooner. Among equals the author's order stands, as it was usually chosen with care."""
    condition, own, deepens = waiting
    if isinstance(condition, Compound) and condition.signature == DOES:
        return 0
    if not (own <= bound or binds(condition)):
        return 6
    if deepens:
        return 5
    if own <= bound:
        return 1
    if own & bound and (place == 0 or len(own - bound) == 1):
        return 2 if place == 0 else 3
    return 4
