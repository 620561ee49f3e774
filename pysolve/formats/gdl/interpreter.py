"""GDL run in Python, for machines without Prolog: stratified Datalog, bottom-up, each relation on demand.

The steps of play are those of prolog/loading/gdl_steps.inc.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product, repeat
from typing import Any

from pysolve.formats.gdl import logic
from pysolve.formats.gdl.description import Description, Relations
from pysolve.formats.gdl.logic import Compound, Condition, Rule, Signature, Term, Variable
from pysolve.formats.gdl.planning import in_order
from pysolve.formats.gdl.translation import INTEGER
from pysolve.formats.gdl.turns import takes_turns
from pysolve.model.errors import EngineError, RuleError
from pysolve.model.limits import budget
from pysolve.model.moves import Move, notation
from pysolve.model.rules import End, Node, Rules, Simultaneous, Traits, Turn

# A ground term is its name, or a tuple of its name and arguments. A row is the arguments of one fact.
Ground = Any
Row = tuple[Ground, ...]
Bindings = dict[Variable, Ground]


class _Program:
    def __init__(self, game: Relations, tick: Callable[[int], None] | None = None) -> None:
        self.game, self.tick = game, tick or budget().tick
        self._bodies: dict[int, list[Condition]] = {}

    def body(self, rule: Rule) -> list[Condition]:
        if id(rule) not in self._bodies:
            self._bodies[id(rule)] = [each for each, _ in in_order(self.game, rule, set())]
        return self._bodies[id(rule)]


def static_rows(game: Relations, question: Rule) -> list[tuple[Term, ...]]:
    """The arguments of each fact that one more rule derives, from relations that do not read the state."""
    model = Model(_Program(Relations([*game.rules, question])), None, None, frozenset())
    rows = sorted(model.rows(question.head.signature), key=lambda row: list(map(standard_order, row)))
    return [tuple(map(_term, row)) for row in rows]


def static_model(game: Relations, tick: Callable[[int], None]) -> "Model":
    """The relations that do not read the state. `tick` hears of each step in deriving them."""
    return Model(_Program(game, tick), None, None, frozenset())


def points(goal: Ground) -> int | None:
    """What a goal is worth, if it is a whole number from 0 to 100."""
    is_number = isinstance(goal, str) and goal.isdecimal() and len(goal) < 19
    return int(goal) if is_number and int(goal) <= 100 else None


class GdlRules(Rules[frozenset[Row]]):
    def __init__(self, game: Description) -> None:
        self.game, self._roles = game, [grounded(role, {}) for role in game.roles]
        self._program = _Program(game)
        self._static = Model(self._program, None, None, frozenset())
        self.players = tuple(role if isinstance(role, str) else text_of(role) for role in self._roles)
        self.traits = Traits(numeric=True, simultaneous=not takes_turns(game), par=50)
        self.initial = frozenset(self._static.rows(logic.INIT))
        self._nodes = lru_cache(maxsize=20_000)(self._step)

    def node(self, state: frozenset[Row]) -> Node:
        try:
            return self._nodes(state)
        except RecursionError:
            raise EngineError("these rules nest too deeply to run without SWI-Prolog") from None

    def show(self, state: frozenset[Row]) -> str:
        return "\n".join(map(text_of, sorted((fact for (fact,) in state), key=standard_order)))

    def model(self, state: frozenset[Row]) -> "Model":
        self._program.tick = budget().tick
        return Model(self._program, self._static, logic.TRUE, state)

    def _step(self, state: frozenset[Row]) -> Node:
        now = self.model(state)
        if now.rows(logic.TERMINAL):
            return End(tuple(self._points(now, role) for role in self._roles))
        legal = [
            self._answers(now, logic.LEGAL, role, "legal move in a state that is not terminal")
            for role in self._roles
        ]
        results = {}
        for moves in product(*legal):
            made = Model(self._program, now, logic.DOES, frozenset(zip(self._roles, moves, strict=True)))
            results[tuple(map(text_of, moves))] = frozenset(made.rows(logic.NEXT))
        choosers = [seat for seat, moves in enumerate(legal) if len(moves) > 1]
        if len(choosers) > 1:
            return Simultaneous([list(map(text_of, moves)) for moves in legal], results)
        seat = next(iter(choosers or [seat for seat, moves in enumerate(legal) if moves != ["noop"]]), 0)
        return Turn(seat, [(moves[seat], result) for moves, result in results.items()])

    def _points(self, now: "Model", role: Ground) -> int:
        goal, *others = goals = self._answers(now, logic.GOAL, role, "goal in a terminal state")
        if others:
            listed = ",".join(map(text_of, goals))
            raise self._fault(
                logic.GOAL, f"{text_of(role)} has more than one goal in a terminal state: [{listed}]"
            )
        if (worth := points(goal)) is None:
            message = (
                f"the goal of {text_of(role)} is {text_of(goal)}, which is not a whole number from 0 to 100"
            )
            raise self._fault(logic.GOAL, message)
        return worth

    def _answers(self, now: "Model", keyword: Signature, role: Ground, what: str) -> list[Ground]:
        if found := [item for owner, item in now.rows(keyword) if owner == role]:
            return sorted(found, key=standard_order)
        raise self._fault(keyword, f"{text_of(role)} has no {what}")

    def _fault(self, keyword: Signature, message: str) -> RuleError:
        rules = self.game.relations.get(keyword)
        return RuleError(message, self.game.place(rules[0]) if rules else self.game.source.at())


class Model:
    """What follows once the rows of `given` are known. Relations that do not read them belong to `outer`."""

    def __init__(
        self, rules: _Program, outer: "Model | None", given: Signature | None, rows: frozenset[Row]
    ) -> None:
        self._rules, self._game, self._outer, self._given = rules, rules.game, outer, given
        self._rows = {given: set(rows)}
        self._indexes: dict[tuple[Signature, tuple[int, ...]], dict[Row, list[Row]]] = {}

    def rows(self, relation: Signature) -> set[Row]:
        owner = self._owner(relation)
        if relation not in owner._rows:
            owner._derive(self._game.group_of(relation))
        return owner._rows[relation]

    def _owner(self, relation: Signature) -> "Model":
        inherited = self._given not in self._game.reads[relation]
        return self._outer._owner(relation) if self._outer and inherited else self

    def _derive(self, group: list[Signature]) -> None:
        rules = self._game.rules_of(group)
        self._rows |= {relation: set() for relation in group}
        try:
            while True:
                size = sum(len(self._rows[relation]) for relation in group)
                for rule in rules:
                    found = self.solutions(self._rules.body(rule), {})
                    self._rows[rule.head.signature] |= {
                        tuple(grounded(arg, each) for arg in rule.head.args) for each in found
                    }
                if not self._game.is_recursive(group[0]):
                    return
                self._indexes = {key: index for key, index in self._indexes.items() if key[0] not in group}
                if size == sum(len(self._rows[relation]) for relation in group):
                    return
        except BaseException:
            # Half a relation must not outlive a limit or Ctrl-C.
            self._rows = {relation: rows for relation, rows in self._rows.items() if relation not in group}
            self._indexes = {}
            raise

    def solutions(self, body: Sequence[Condition], bound: Bindings) -> list[Bindings]:
        found = [bound]
        for condition in body:
            found = [more for each in found for more in self.extended(condition, each)]
        return found

    def extended(self, condition: Condition, bound: Bindings) -> Iterator[Bindings]:
        self._rules.tick(0)
        if not isinstance(condition, Compound):
            truths = (bool(self.solutions([part], bound)) for part in condition.args)
            if all(truths) if condition.name == "and" else any(truths) == (condition.name == "or"):
                yield bound
        elif condition.signature == logic.DISTINCT:
            if grounded(condition.args[0], bound) != grounded(condition.args[1], bound):
                yield bound
        else:
            for row in self._candidates(condition, bound):
                more = dict(bound)
                if all(map(matches, condition.args, row, repeat(more))):
                    yield more

    def _candidates(self, sentence: Compound, bound: Bindings) -> Sequence[Row]:
        relation, args = sentence.signature, sentence.args
        known = tuple(at for at, arg in enumerate(args) if logic.variables(arg).keys() <= bound.keys())
        owner = self._owner(relation)
        if (relation, known) not in owner._indexes:
            index: dict[Row, list[Row]] = {}
            for row in owner.rows(relation):
                index.setdefault(tuple(row[at] for at in known), []).append(row)
            owner._indexes[relation, known] = index
        return owner._indexes[relation, known].get(tuple(grounded(args[at], bound) for at in known), ())


def matches(term: Term, ground: Ground, bound: Bindings) -> bool:
    if isinstance(term, Variable):
        return bool(bound.setdefault(term, ground) == ground)
    if not term.args or isinstance(ground, str):
        return not term.args and term.name == ground
    return (ground[0], len(ground) - 1) == term.signature and all(
        map(matches, term.args, ground[1:], repeat(bound))
    )


def grounded(term: Term, bound: Bindings) -> Ground:
    if isinstance(term, Variable):
        return bound[term]
    return (term.name, *(grounded(arg, bound) for arg in term.args)) if term.args else term.name


def _term(ground: Ground) -> Term:
    return Compound(ground) if isinstance(ground, str) else Compound(ground[0], tuple(map(_term, ground[1:])))


def text_of(ground: Ground) -> Move:
    if isinstance(ground, str):
        return notation(int(ground) if INTEGER.fullmatch(ground) else ground)
    name = "(.)" if (ground[0], len(ground)) == (".", 3) else ground[0]
    return notation((name, *map(text_of, ground[1:])))


def standard_order(ground: Ground) -> tuple[Any, ...]:
    """As in Prolog: numbers, then atoms, then compound terms by arity, name and arguments."""
    if isinstance(ground, str):
        return (0, int(ground)) if INTEGER.fullmatch(ground) else (1, ground)
    return (len(ground), ground[0], *map(standard_order, ground[1:]))
