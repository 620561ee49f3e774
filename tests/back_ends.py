"""Holds the two back ends of a .game file against each other, position by position."""

import random
from collections import Counter
from contextlib import contextmanager

from pysolve.bridge.prolog_rules import PrologRules
from pysolve.language.reader import read
from pysolve.model.definition import Setup
from pysolve.model.errors import RuleError
from pysolve.model.rules import Chance, End, mover, successors
from pysolve.model.source import Source, source_from_text


def define(text, **setup):
    return read(source_from_text(text, "g.game"), Setup(**setup))


@contextmanager
def both_forms(definition):
    prolog = PrologRules(Source("g.pl", definition.prolog()), Setup(), origin=definition.source)
    try:
        assert prolog.warnings == []
        yield definition.rules, prolog
    finally:
        prolog.worker.close()


def assert_agree(definition, plays=10, length=60, seed=0):
    """Follow random plays in both forms, and compare every position on them with all its results."""
    chooser, seen = random.Random(seed), Counter()
    with both_forms(definition) as (python, prolog):
        assert python.players == prolog.players
        for trait in ("chance", "numeric", "hidden", "estimate", "symmetry"):
            assert getattr(python.traits, trait) == getattr(prolog.traits, trait), trait
        twins, keys, views = set(), set(), set()
        for _ in range(plays):
            here, played = (python.initial, prolog.initial), []
            while len(played) < length:
                nodes = [rules.nodes([state])[0] for rules, state in zip((python, prolog), here, strict=True)]
                assert _summary(nodes[0]) == _summary(nodes[1]), (played, nodes)
                seen[type(nodes[0]).__name__] += 1
                _compare_extras(python, prolog, here, keys, views)
                if isinstance(nodes[0], RuleError | End):
                    break
                results = [(m, (a, b)) for (m, a), (_, b) in zip(*map(successors, nodes), strict=True)]
                twins.update(pair for _, pair in results)
                move, here = chooser.choice(results)
                played.append(move)
        for pairs in (twins, keys, views):
            assert len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs})
    return seen


def _summary(node):
    if isinstance(node, RuleError):
        return "an error"
    if isinstance(node, Chance):
        return [(move, probability) for move, probability, _ in node.outcomes]
    return mover(node), node.payoffs if isinstance(node, End) else [move for move, _ in node.moves]


def _compare_extras(python, prolog, here, keys, views):
    def ask(method, *arguments):
        answers = []
        for rules, state in zip((python, prolog), here, strict=True):
            try:
                answers.append(getattr(rules, method)(state, *arguments))
            except RuleError:
                answers.append("an error")
        return tuple(answers)

    player = int(here[0][0])
    if python.traits.estimate:
        ours, theirs = ask("estimate", player)
        assert ours == theirs
    if python.traits.symmetry:
        keys.add(ask("canonical"))
    if python.traits.hidden:
        views.add(ask("view", player))
