"""Holds a compiled engine against plain minimax over the interpreter."""

from collections import Counter
from functools import cache
from math import inf
from pathlib import Path

from back_ends import define
from random_programs import random_program

from pysolve.compiled.form.compiler import compile_game
from pysolve.compiled.native.engine import NativeEngine
from pysolve.compiled.prolog.engine import PrologEngine
from pysolve.compiled.solver import CompiledSolver, OutOfScope
from pysolve.model.errors import RuleError
from pysolve.model.files import bundled
from pysolve.model.place import Place
from pysolve.model.rules import End, Turn


def random_game(seed):
    """Two players, no chance and no claims. Every third one has steps that may go wrong."""
    return random_program(seed, players=2, chance=False, extras=False, risk=0.03 * (seed % 3 == 0))


def minimax(rules):
    """The least and the most that a player may be able to guarantee, where an error could pay anything."""

    @cache
    def bounds(state, player):
        node = rules.nodes([state])[0]
        if isinstance(node, RuleError):
            return -inf, inf
        if isinstance(node, End):
            return node.payoffs[player], node.payoffs[player]
        pick = max if node.player == player else min
        return tuple(map(pick, zip(*(bounds(result, player) for _, result in node.moves), strict=True)))

    return bounds


def places_of(rules, most):
    """The first positions that are no error, breadth first."""
    places, seen = [Place.start(rules)], {rules.initial}
    for place in places:
        node = rules.nodes([place.state])[0]
        for move, state in node.moves if isinstance(node, Turn) else ():
            if state not in seen and len(places) < most:
                seen.add(state)
                places.append(place.child(move, state))
    return [place for place in places if not isinstance(rules.nodes([place.state])[0], RuleError)]


def assert_solves(definition, engine, most=200, **limits):
    """Values, best moves and the line from the start. Counts what became of the questions."""
    program, rules = compile_game(definition.typed, native=engine == "native", **limits), definition.rules
    searcher = NativeEngine(program, 2) if engine == "native" else PrologEngine(program, definition.source)
    return assert_answers(CompiledSolver(rules, program, searcher), rules, most)


def assert_answers(solver, rules, most):
    bounds, kinds = minimax(rules), Counter()
    try:
        for place in places_of(rules, most):
            try:
                answer = solver.solve_each([place])[0] if place.parent else solver.solve(place)
            except (RuleError, OutOfScope) as problem:
                kinds[type(problem).__name__] += 1
                continue
            state, exact = place.state, True
            for move in [None, *answer.line]:
                state = dict(rules.node(state).moves)[move] if move else state
                for player, value in enumerate(answer.values):
                    least, most = bounds(state, player)
                    assert least <= value <= most, (place.played(), move)
                    exact &= least == most
            assert bool(answer.line) == isinstance(place.node(), Turn)
            kinds["exact" if exact else "beside an error"] += 1
    finally:
        solver.close()
    return kinds


def example(name, **params):
    """A bundled game, or one of those beside these tests."""
    paths = (
        folder / f"{name}.game" for folder in (Path(__file__).parent / "compiled/games", bundled("examples"))
    )
    return define(next(path for path in paths if path.exists()).read_text(), params=params)
