"""GDL's terms, literals and rules. All names are in lower case."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class Signature(NamedTuple):
    name: str
    arity: int


ROLE, INIT, TRUE, NEXT = (Signature(name, 1) for name in ("role", "init", "true", "next"))
LEGAL, DOES, GOAL, DISTINCT = (Signature(name, 2) for name in ("legal", "does", "goal", "distinct"))
TERMINAL = Signature("terminal", 0)
# The language gives these their meaning, so no rule defines them.
BUILT_IN = (TRUE, DOES, DISTINCT)


@dataclass(frozen=True, slots=True)
class Variable:
    name: str


@dataclass(frozen=True, slots=True)
class Compound:
    """A constant, a function or a sentence. `offset` is its place in the file."""

    name: str
    args: tuple["Term", ...] = ()
    offset: int = field(default=0, compare=False)

    @property
    def signature(self) -> Signature:
        return Signature(self.name, len(self.args))


@dataclass(frozen=True, slots=True)
class Connective:
    name: Literal["not", "and", "or"]
    args: tuple["Condition", ...]


Term = Variable | Compound
Condition = Compound | Connective
Bindings = dict[Variable, Term]


@dataclass(frozen=True, slots=True)
class Rule:
    head: Compound
    body: tuple[Condition, ...]
    offset: int


def variables(*items: Term | Condition) -> dict[Variable, None]:
    """The variables, in order of appearance."""
    return dict.fromkeys(occurrences(*items))


def occurrences(*terms: Term | Condition) -> Iterator[Variable]:
    for term in terms:
        yield from (term,) if isinstance(term, Variable) else occurrences(*term.args)


def builds_terms(sentence: Compound) -> bool:
    """Whether some variable lies inside a function."""
    return any(isinstance(arg, Compound) and variables(arg) for arg in sentence.args)


def binds(condition: Condition) -> bool:
    """Whether this condition gives its variables their values, rather than test them."""
    return isinstance(condition, Compound) and condition.signature != DISTINCT


def sentences(*conditions: Condition, negated: bool = False) -> Iterator[tuple[Compound, bool]]:
    """Every sentence, and whether it lies under a `not`."""
    for condition in conditions:
        if isinstance(condition, Compound):
            yield condition, negated
        else:
            yield from sentences(*condition.args, negated=negated or condition.name == "not")


def resolved(term: Term, bindings: Bindings) -> Term:
    if isinstance(term, Variable):
        return resolved(bindings[term], bindings) if term in bindings else term
    return Compound(term.name, tuple(resolved(arg, bindings) for arg in term.args)) if term.args else term


def substituted(condition: Condition, names: Bindings) -> Condition:
    if isinstance(condition, Connective):
        return Connective(condition.name, tuple(substituted(part, names) for part in condition.args))
    return Compound(condition.name, tuple(resolved(arg, names) for arg in condition.args), condition.offset)


def unify(left: Term, right: Term, bindings: Bindings) -> Bindings | None:
    left, right = resolved(left, bindings), resolved(right, bindings)
    if left == right:
        return bindings
    if isinstance(left, Variable):
        return None if left in variables(right) else bindings | {left: right}
    if isinstance(right, Variable):
        return unify(right, left, bindings)
    if left.signature != right.signature:
        return None
    for pair in zip(left.args, right.args, strict=True):
        unified = unify(*pair, bindings)
        if unified is None:
            return None
        bindings = unified
    return bindings
