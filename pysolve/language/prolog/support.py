"""The predicates that a program's rules lean on: its defs, loops, constants and shared helpers."""

import re
from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from pathlib import Path

from ..limits import MAX_ELEMENTS, MAX_INTEGER
from ..tree import Const
from ..types import INT, BagType, EnumType, SetType, Type, element_of
from ..values import ascending
from .terms import Term, Variables, atom, call, clause, functor, literal, names_in, unalphabetical

# A constant set with more elements than this gets a predicate of its own.
_INLINE_ELEMENTS = 6
_OUR_NAMES = {
    # The rules contract, and what a program defines beside it.
    *("initial", "move", "players", "to_move", "ending", "stuck", "chance", "choice", "joint", "estimate"),
    *("view", "canonical", "parts", "show", "par_payoff"),
    *("player", "next_player", "outcome", "image", "symmetry", "declared_rank"),
    # The questions that the core answers beside a program.
    *("win", "lose", "draw", "value", "value_bounds", "best_move", "minimax", "alphabeta", "maxn"),
    *("clairvoyant", "nim_value", "proof_tree"),
    # What would make the program look like one of another convention.
    *("game_over", "gameover", "terminal", "winner", "utility", "staticval", "moves", "valid_moves"),
}


class Support:
    """Predicates have the user's names, and a prefix where Prolog or pysolve has the name already."""

    def __init__(self) -> None:
        self.paragraphs: dict[str, str] = {}
        self._names: dict[Hashable, str] = {}
        self._ranked: dict[EnumType, None] = {}

    def name(self, key: Hashable, wanted: str, prefix: str) -> tuple[str, bool]:
        """The predicate for a key, and whether its paragraph is still to be written."""
        if key in self._names:
            return self._names[key], False
        wanted = _in_snake_case(wanted)
        if wanted in _taken_names() or wanted.startswith("_"):
            wanted = f"{prefix}_{wanted}"
        name, copies = functor(wanted), 1
        while name in self.paragraphs:
            copies += 1
            name = functor(f"{wanted}_{copies}")
        self._names[key], self.paragraphs[name] = name, ""
        return name, True

    def constant(self, constant: Const, variables: Variables, goals: list[str]) -> Term:
        """A short constant as it is, and any other through a goal."""
        if not isinstance(constant.type, SetType | BagType) or _is_inline(constant):
            return literal(constant.value, constant.type)
        result = variables.new(constant.name or "Set")
        if ends := _ends(constant):
            goals.append(call("numlist", *ends, result))
            return result
        name, is_new = self._named(constant, as_list=True)
        if is_new:
            self.paragraphs[name] = clause(call(name, literal(constant.value, constant.type)))
        goals.append(call(name, result))
        return result

    def among(self, element: Term, constant: Const) -> str | None:
        """A goal that tests the elements of a constant set, or gives them ascending, unless it is short."""
        if ends := _ends(constant):
            return call("between", *ends, element)
        if not isinstance(constant.type, SetType) or _is_inline(constant):
            return None
        name, is_new = self._named(constant, as_list=False)
        if is_new:
            of = element_of(constant.type)
            facts = (clause(call(name, literal(item, of))) for item in ascending(constant.value, of))
            self.paragraphs[name] = "\n".join(facts)
        return call(name, element)

    def _named(self, constant: Const, as_list: bool) -> tuple[str, bool]:
        key = (as_list, constant.name, constant.type, constant.value)
        wanted = constant.name or f"set_on_line_{constant.at.line}"
        return self.name(key, f"{wanted}_list", "the") if as_list else self.name(key, wanted, "a")

    def needs_ranks(self, of: Type) -> bool:
        """Whether values of this type must be sorted by `declared_order`, and not by Prolog's own."""
        enums = unalphabetical(of)
        self._ranked.update(dict.fromkeys(enums))
        return bool(enums)

    def ranks(self) -> str:
        members = (pair for enum in self._ranked for pair in enumerate(enum.members))
        return "\n".join(clause(call("declared_rank", atom(member), rank)) for rank, member in members)


def _is_inline(constant: Const) -> bool:
    if isinstance(element_of(constant.type), SetType | BagType) or constant.name:
        return not constant.value
    return len(constant.value) <= _INLINE_ELEMENTS


def _ends(constant: Const) -> tuple[int, int] | None:
    """The ends of a constant set of consecutive numbers."""
    if constant.type != SetType(INT) or not constant.value:
        return None
    low, high = min(constant.value), max(constant.value)
    return (low, high) if high - low + 1 == len(constant.value) else None


def _in_snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


@cache
def _taken_names() -> set[str]:
    """built_in.txt has the predicates, hooks and operators of SWI-Prolog and of the libraries in use."""
    built_in = Path(__file__).with_name("built_in.txt").read_text(encoding="utf-8")
    return {*built_in.split(), *_OUR_NAMES, *_helpers()}


@cache
def _helpers() -> dict[str, str]:
    library = Path(__file__).with_name("helpers.pl").read_text(encoding="utf-8")
    library = library.replace("MAX_INTEGER", str(MAX_INTEGER)).replace("MAX_ELEMENTS", str(MAX_ELEMENTS))
    return {part[1:].partition("(")[0].strip(): part.strip() for part in library.split("\n\n")[1:]}


def helpers_for(paragraphs: Iterable[str]) -> Iterator[str]:
    """The paragraphs of helpers.pl that these call, directly or not."""
    helpers = _helpers()
    needed: set[str] = set()
    pending = list(paragraphs)
    while pending:
        called = (names_in(pending.pop()) & helpers.keys()) - needed
        needed |= called
        pending += [helpers[name] for name in called]
    return (helper for name, helper in helpers.items() if name in needed)
