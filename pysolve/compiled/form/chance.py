"""Chance rules written out as moves, so that each enabled binding is one of equally likely outcomes."""

from collections.abc import Iterator
from dataclasses import replace

from pysolve.language.tree import Assign, Binder, Const, Each, Game, Local, Op, Rule
from pysolve.language.types import BOOL, INT, BagType, ListType, SetType


def as_moves(game: Game) -> tuple[Rule, ...]:
    """Unlike a move, chance leaves the turn alone, and takes every copy of an element."""
    return tuple(
        replace(
            rule,
            binders=tuple(each for binder in rule.binders for each in _every_copy(binder)),
            body=(Assign(game.turn, (), rule.me, rule.at), *rule.body),
        )
        for rule in game.chances
    )


def _every_copy(binder: Binder) -> Iterator[Binder]:
    source, at = binder.source, binder.source.at
    if not isinstance(source.type, BagType | ListType):
        yield binder
        return
    kind = source.type.element
    element, other = Local(kind, at, "element"), Local(kind, at, "other")
    one = Const(INT, at, 1)
    copies = Each(
        BagType(INT), at, "bag", one, (Binder(other, source),), Op(BOOL, at, "==", (other, element))
    )
    yield Binder(element, source)
    yield Binder(binder.pattern, Op(SetType(kind), at, "set", (element,)))
    yield Binder(Local(INT, at, "copy"), Op(SetType(INT), at, "..", (one, Op(INT, at, "count", (copies,)))))
