"""Prolog text: atoms, values, goals and clauses.

A tuple is `(A,B)`, a set is an ordered list, a bag is a sorted list, and an enum member is an atom.
A list of the language is `list(Items)`, so that nothing takes it for a set and sorts it.
"""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from pysolve.model.moves import quote

from ..tree import At, Call, Const, Expr, Local, Op, Read
from ..types import (
    INT,
    BagType,
    BoolType,
    EnumType,
    IntType,
    ListType,
    NoType,
    SetType,
    TupleType,
    Type,
    Value,
    within,
)

# Text, or a tuple whose parts are at hand.
Term = str | tuple["Term", ...]
WIDTH = 100
_OPERATORS = {
    *("as", "div", "divmod", "is", "mod", "rdiv", "rem", "tdiv", "tnot", "xor", "discontiguous", "dynamic"),
    *("initialization", "meta_predicate", "module_transparent", "multifile", "public", "table"),
    *("thread_initialization", "thread_local", "volatile"),
}
_WORD = re.compile(r"""'(?:[^'\\]|\\x[0-9A-F]+\\|\\.)*'|"[^"]*"|\w+""")


def functor(name: str) -> str:
    # Which letters may go unquoted beyond ASCII depends on the version of Prolog.
    quoted = quote(name)
    return quoted if name.isascii() or quoted != name else f"'{name}'"


def atom(name: str) -> str:
    if not name.isidentifier():
        # Text. Signs may be operators, and a space would be taken for a place to break a line.
        escaped = name.replace("\\", "\\\\").replace("'", "\\'").replace(" ", "\\x20\\")
        return f"('{escaped}')"
    return f"({name})" if name in _OPERATORS else functor(name)


def line_of(at: At) -> int | str:
    """A place in the rules, for the message of a fault."""
    return atom(f"{at.line} (in {PurePath(at.source.name).name})") if at.source.is_used else at.line


def text(term: Term) -> str:
    return term if isinstance(term, str) else f"({','.join(map(text, term))})"


def call(name: str, *arguments: Term | int) -> str:
    written = [str(argument) if isinstance(argument, int) else text(argument) for argument in arguments]
    return f"{name}({', '.join(written)})" if written else name


def listed(terms: Iterable[Term]) -> str:
    return f"[{', '.join(map(text, terms))}]"


def pair(key: Term, value: Term) -> str:
    shown = text(value)
    return f"{text(key)}-({shown})" if shown.startswith("-") else f"{text(key)}-{shown}"


def together(terms: Sequence[Term]) -> Term:
    """Several terms as one."""
    return terms[0] if len(terms) == 1 else tuple(terms) if terms else "none"


def literal(value: Value, of: Type) -> Term:
    match of:
        case BoolType():
            return "true" if value else "false"
        case EnumType(_, members):
            return atom(members[value])
        case TupleType(parts):
            return tuple(map(literal, value, parts))
        case SetType(element) | BagType(element):
            return listed(literal(item, element) for item in _standard_order(value, element))
        case ListType(element):
            return call("list", listed(literal(item, element) for item in value))
        case IntType() | NoType():
            return str(value)


def _standard_order(values: Iterable[Value], of: Type) -> list[Value]:
    return sorted(values, key=lambda value: _standard_key(value, of))


def _standard_key(value: Value, of: Type) -> Value:
    match of:
        case EnumType(_, members):
            return members[value]
        case TupleType(parts):
            return tuple(map(_standard_key, value, parts))
        case SetType(element) | BagType(element):
            return sorted(_standard_key(item, element) for item in value)
        case ListType(element):
            return [_standard_key(item, element) for item in value]
        case IntType() | BoolType() | NoType():
            return value


def unalphabetical(of: Type) -> list[EnumType]:
    """The enums in a type whose declared order is not Prolog's standard order."""
    return [e for e in within(of) if isinstance(e, EnumType) and list(e.members) != sorted(e.members)]


class Variables:
    """The variables of one clause, named after the user's names."""

    def __init__(self) -> None:
        self._used: set[str] = set()
        self._tried: Counter[str] = Counter()

    def new(self, name: str) -> str:
        words = re.findall(
            r"[A-Za-z0-9]+", unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        )
        stem = "".join(word[0].upper() + word[1:] for word in words).lstrip("0123456789") or "X"
        variable = stem = stem[0].upper() + stem[1:]
        while variable in self._used:
            self._tried[stem] += 1
            variable = f"{stem}{self._tried[stem]}"
        self._used.add(variable)
        return variable

    def shaped(self, name: str, of: Type) -> Term:
        """A new variable, or one for each part of a tuple."""
        if not isinstance(of, TupleType):
            return self.new(name)
        suffixes = "xy" if of.parts == (INT, INT) else range(1, len(of.parts) + 1)
        return tuple(self.shaped(f"{name}_{s}", part) for s, part in zip(suffixes, of.parts, strict=True))


def natural_name(expr: Expr) -> str:
    """What to call the variable that holds a value."""
    match expr:
        case Read(indices=(Local(name=name), *_)) | Read(indices=(Const(name=str() as name), *_)):
            return f"{expr.variable.name}_{name}"
        case Read():
            return expr.variable.name
        case Call():
            return expr.function.name
        case Op(op="count" | "sum" | "min" | "max" | "next" | "reach" as name):
            return name
        case _:
            return {SetType: "Set", BagType: "Bag", ListType: "List"}.get(type(expr.type), "Value")


def conjunction(goals: Sequence[str], indent: int) -> str:
    """The goals on lines of their own, for a place that is `indent` columns to the right."""
    return (",\n".join(goals) or "true").replace("\n", "\n" + " " * indent)


def grouped(goals: Sequence[str]) -> str:
    """The goals as one."""
    if len(goals) <= 1:
        return conjunction(goals, 0)
    line = f"({', '.join(goals)})"
    return line if _is_short(line) else f"( {conjunction(goals, 2)}\n)"


def meta_call(name: str, *arguments: str) -> str:
    """A call whose arguments may take several lines."""
    line = call(name, *arguments)
    return line if _is_short(line) else f"{name}({conjunction(arguments, len(name) + 1)})"


def negation(goals: Sequence[str]) -> str:
    return "\\+ " + conjunction([grouped(goals)], 3)


def if_then_else(arms: Sequence[tuple[Sequence[str], Sequence[str]]], otherwise: Sequence[str] | None) -> str:
    cases = [f"{conjunction(test, 4)}\n->  {conjunction(then, 4)}" for test, then in arms]
    if otherwise is not None:
        cases.append(conjunction(otherwise, 4))
    line = f"( {' ; '.join(cases)} )".replace("\n->  ", " -> ")
    return line if _is_short(line) else "(   " + "\n;   ".join(cases) + "\n)"


def _is_short(line: str) -> bool:
    return "\n" not in line and len(line) <= WIDTH * 2 // 3


def clause(head: str, goals: Sequence[str] = ()) -> str:
    """A clause, in which a variable that occurs once is written `_`."""
    written = f"{head} :-\n    {conjunction(goals, 4)}." if goals else f"{head}."
    uses = Counter(_WORD.findall(written))
    written = _WORD.sub(lambda word: "_" if word[0][0].isupper() and uses[word[0]] == 1 else word[0], written)
    return written if goals else _wrapped(written)


def _wrapped(fact: str) -> str:
    # No atom holds a space, so any space is a place to break.
    lines = textwrap.wrap(
        fact, WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(lines)


def comment(source: str) -> str:
    lines = textwrap.dedent(source).expandtabs(4).split("\n")
    return "\n".join(("% " + "".join(c if c.isprintable() else " " for c in line)).rstrip() for line in lines)


def names_in(program: str) -> set[str]:
    """The words outside comments."""
    return set(_WORD.findall(re.sub(r"(?m)^%.*", "", program)))
