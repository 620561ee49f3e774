"""A GDL state as a key: a bit for each fact, above one for the side whose choice it is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any

from pysolve.formats.gdl.interpreter import Ground, text_of
from pysolve.model.errors import RuleError
from pysolve.model.rules import Rules, Simultaneous, State, Turn
from pysolve.model.terms import Term

from ..form.layout import Layout
from ..solver import refusal

# In a table, the bit that says whose guarantee an entry is.
SEAT_BIT = 1
_REMEMBERED_STATES = 50_000


class FactLayout(Layout):
    """`bits` has the bit of each fact, by its text.

    `control` has, for each side, the truth of some facts whenever it is to move. They take no bits. Where it
    is empty, the side is the role that the rules take to be moving.
    """

    def __init__(
        self, widths: Sequence[int], bits: Mapping[str, int], control: Sequence[Mapping[str, int]]
    ) -> None:
        self.storages, self.word_widths = {}, list(widths)
        self.word_starts = [0, *accumulate(widths[:-1])]
        self.bits, self.control = dict(bits), [dict(facts) for facts in control]

    def described(self) -> dict[str, Any]:
        return {"words": self.word_widths, "facts": self.bits, "control": self.control, "symmetries": []}

    @classmethod
    def read(cls, described: Mapping[str, Any]) -> "FactLayout":
        return cls(described["words"], described["facts"], described["control"])


@dataclass
class FactKeys:
    """The rules may run in Prolog or in Python."""

    layout: FactLayout
    rules: Rules

    def key(self, state: State) -> int:
        if (key := self.find(state)) is None:
            raise refusal("this position was set up with facts that play cannot bring about")
        return key

    def find(self, state: State) -> int | None:
        """None for a state that was set up by hand, unlike any that play reaches."""
        key: int | None = self._remembered(state)
        return key

    @cached_property
    def _remembered(self) -> Any:
        return lru_cache(_REMEMBERED_STATES)(self._key)

    def _key(self, state: State) -> int | None:
        layout, facts = self.layout, _facts(self.rules.as_data(state))
        if layout.control:
            fits = (all((fact in facts) == true for fact, true in own.items()) for own in layout.control)
            side = next((side for side, fit in enumerate(fits) if fit), None)
            facts -= layout.control[0].keys()
        else:
            side = self._mover(state)
        if side is None or not facts <= layout.bits.keys():
            return None
        return side + sum(1 << layout.bits[fact] for fact in facts)

    def _mover(self, state: State) -> int:
        try:
            node = self.rules.node(state)
        except RuleError:
            return 0
        if isinstance(node, Simultaneous):
            return int(len(node.choices[1]) > 1)
        return node.player if isinstance(node, Turn) else 0


def _facts(state: Any) -> set[str]:
    """Python keeps a set of rows, and Prolog a list of terms."""
    facts = (fact for (fact,) in state) if isinstance(state, frozenset) else map(_ground, state)
    return set(map(text_of, facts))


def _ground(term: object) -> Ground:
    return (term.name, *map(_ground, term.args)) if isinstance(term, Term) else str(term)
