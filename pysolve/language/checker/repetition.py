"""A `repeat` line, written out as a variable that remembers positions and as rules that keep it."""

from collections.abc import Sequence
from dataclasses import replace

from pysolve.model.errors import did_you_mean

from ..limits import MAX_ELEMENTS
from ..syntax import Syntax
from ..tree import (
    Assign,
    At,
    Binder,
    Call,
    Const,
    Domain,
    Each,
    Ending,
    Expr,
    Function,
    Local,
    Op,
    Read,
    Repetition,
    Rule,
    Variable,
)
from ..types import BOOL, INT, BagType, SetType, TupleType

_FORM = "write repeat draws, repeat 3 times draws, or repeat(stones) forbidden except pass"


class RepeatLine:
    def __init__(self, syntax: Syntax, variables: Sequence[Variable], name: str) -> None:
        """`name` is for the new variable."""
        listed, times, verdict, self._exempt = syntax.parts
        self._syntax, at = syntax, syntax.at
        for part, place, words in (
            (times, 1, ["times"]),
            (verdict, 0, ["forbidden", "draws"]),
            (self._exempt, 0, ["except"]),
        ):
            if part and part.parts[place].text not in words:
                raise part.parts[place].error(f"expected {' or '.join(f'`{word}`' for word in words)}", _FORM)
        self._forbids = verdict.parts[0].text == "forbidden"
        if self._exempt and not self._forbids:
            raise self._exempt.error("`except` goes only with `forbidden`", _FORM)
        if times and (len(times.parts[0].text) > 6 or int(times.parts[0].text) < 2):
            raise times.error("a position repeats from 2 to 999,999 times", "the first time counts too")
        self._times = int(times.parts[0].text) if times else 2
        chosen = tuple(_chosen(listed, variables))
        parts = [_remembered(variable, at) for variable in chosen]
        if len(parts) == 1 and not parts[0][1].inner:
            # The history needs a domain that is not listed, so a lone value gets a second part.
            parts.append((Const(BOOL, at, True), Domain(BOOL, (True,))))
        value, domain = _together(parts, at)
        position = Function("position", (), value, at, syntax.lines())
        self._now = Call(value.type, at, position, ())
        if self._times == 2:
            history = Variable(name, SetType(value.type), (), "set", domain, 0, at)
        else:
            history = Variable(name, BagType(value.type), (), "bag", domain, MAX_ELEMENTS, at)
        self.repetition = Repetition(history, position, chosen, at)
        self._history = Read(history.type, at, history, ())

    def moves(self, rules: Sequence[Rule]) -> list[Rule]:
        """Each move first notes the position that it leaves."""
        exempt = _names(
            self._exempt.parts[1] if self._exempt else self._exempt, [r.name for r in rules], "move"
        )
        at, history = self._syntax.at, self.repetition.history
        one = Op(history.type, at, "set" if self._times == 2 else "bag", (self._now,))
        note = Assign(
            history, (), Op(history.type, at, "|" if self._times == 2 else "+", (self._history, one)), at
        )
        fresh = Op(BOOL, at, "not", (self._repeats(),)) if self._forbids else None
        return [
            replace(rule, body=(note, *rule.body), result_test=None if rule.name in exempt else fresh)
            for rule in rules
        ]

    def endings(self, endings: Sequence[Ending]) -> list[Ending]:
        """A draw by repetition takes its place among the endings as written."""
        at = self._syntax.at
        draws = (
            [] if self._forbids else [Ending("draw", None, self._repeats(), None, at, self._syntax.lines())]
        )
        return sorted([*endings, *draws], key=lambda ending: ending.at.line)

    def _repeats(self) -> Expr:
        at, now = self._syntax.at, self._now
        if self._times == 2:
            return Op(BOOL, at, "in", (now, self._history))
        earlier = Local(now.type, at, "earlier")
        same = Op(BOOL, at, "==", (earlier, now))
        copies = Each(BagType(INT), at, "bag", Const(INT, at, 1), (Binder(earlier, self._history),), same)
        return Op(BOOL, at, ">=", (Op(INT, at, "count", (copies,)), Const(INT, at, self._times - 1)))


def _names(listed: Syntax, known: Sequence[str], what: str) -> set[str]:
    for name in listed.parts:
        if name.text not in known:
            hint = did_you_mean(name.text, known) or f"choose among {', '.join(dict.fromkeys(known))}"
            raise name.error(f"there is no {what} {name.text}", hint)
    return {name.text for name in listed.parts}


def _chosen(listed: Syntax, variables: Sequence[Variable]) -> list[Variable]:
    names = _names(listed, [variable.name for variable in variables], "state variable")
    return [variable for variable in variables if variable.name in names or not names]


def _remembered(variable: Variable, at: At) -> tuple[Expr, Domain]:
    """A variable as one value, with its domain. With axes, it is the set of (indices..., value)."""
    held = variable.domain if variable.holds == "one" else Domain(variable.type, (), inner=(variable.domain,))
    indices = tuple(Local(axis.type, at, f"index{n}") for n, axis in enumerate(variable.axes))
    cell = Read(variable.type, at, variable, indices)
    if not indices:
        return cell, held
    entry, domain = _together([*zip(indices, variable.axes, strict=True), (cell, held)], at)
    binders = tuple(
        Binder(index, Const(SetType(axis.type), at, axis.as_set))
        for index, axis in zip(indices, variable.axes, strict=True)
    )
    of = SetType(entry.type)
    return Each(of, at, "set", entry, binders, None), Domain(of, (), inner=(domain,))


def _together(parts: Sequence[tuple[Expr, Domain]], at: At) -> tuple[Expr, Domain]:
    if len(parts) == 1:
        return parts[0]
    values, domains = zip(*parts, strict=True)
    of = TupleType(tuple(value.type for value in values))
    return Op(of, at, "tuple", values), Domain(of, (), inner=domains)
