"""The values of -p and --set, as syntax."""

from collections.abc import Iterator, Mapping
from itertools import chain, repeat
from numbers import Integral

from pysolve.model.errors import InputError, Location
from pysolve.model.numbers import digits
from pysolve.model.source import source_from_text

from ..limits import MAX_DEPTH, MAX_ELEMENTS, too_deep
from ..syntax import Syntax, parse_expression
from ..types import NOTHING, BagType, ListType, TupleType, Type, element_of


def option_syntax(option: str, value: object, of: Type = NOTHING) -> Syntax:
    """Text is an expression. A Python list is a bag, unless `of` is a list, and a range is a set."""
    text = value.strip() if isinstance(value, str) else _written(value, option, 0, of)
    return parse_expression(source_from_text(text, option))


def assignments(changes: Mapping[str, object], types: Mapping[str, Type]) -> Iterator[tuple[Syntax, Syntax]]:
    """The two sides of each --set. A dictionary gives cells of an indexed variable."""
    for name, value in changes.items():
        option = f"--set {name}"
        if isinstance(value, Mapping):
            for index, item in value.items():
                indices = _written(index, option, 0)
                cell = f"{name}[{indices[1:-1] if isinstance(index, tuple) else indices}]"
                yield from assignments({cell: item}, types)
            continue
        target = option_syntax(option, name)
        if target.kind not in ("NAME", "index"):
            raise target.error("expected a state variable", "as in --set pile=3 or --set 'score[ann]=2'")
        yield target, option_syntax(option, value, types.get(name.partition("[")[0].strip(), NOTHING))


def _written(value: object, option: str, depth: int, of: Type = NOTHING) -> str:
    if depth > MAX_DEPTH:
        raise too_deep(Location(option))
    in_a_row = isinstance(of, BagType | ListType)
    match value:
        case bool():
            return str(value).lower()
        case Integral():
            return digits(int(value))
        case str() if value.isidentifier():
            return value
        case range() if value.step == 1:
            return f"({value.start}..{value.stop - 1})"
        case range():
            return _written(set(value[: MAX_ELEMENTS + 1]), option, depth)
        # Inside a Python set, a bag has to be a tuple.
        case tuple() if len(value) > 1 and not in_a_row:
            parts = chain(of.parts if isinstance(of, TupleType) else (), repeat(NOTHING))
            items = (_written(item, option, depth + 1, t) for item, t in zip(value, parts, strict=False))
            return f"({', '.join(items)})"
        case tuple() | list() | set() | frozenset() if not isinstance(value, tuple) or in_a_row:
            row = ("list(", ")") if isinstance(of, ListType) else ("[", "]")
            opener, closer = ("{", "}") if isinstance(value, set | frozenset) else row
            items = (_written(item, option, depth + 1, element_of(of)) for item in value)
            return opener + ", ".join(items) + closer
        case _:
            hint = "give a whole number, a bool, a name, or a tuple, set or list of them"
            raise InputError(f"{value!r} is not a value of the language", Location(option), hint)
