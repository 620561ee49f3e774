"""The values that a sweep runs through: `1..60`, `0..100 by 5`, `3, 5, 8` or a Python list."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice

from pysolve.model.errors import InputError
from pysolve.model.moves import split_terms

MAX_ROWS = 100_000
_INTEGER = r"-?[0-9]{1,100}"
_RANGE = re.compile(rf"({_INTEGER})\s*\.\.\s*({_INTEGER})(?:\s+by\s+({_INTEGER}))?")
_QUOTED_OR_WORD = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\w+""")


def values_of(name: str, given: object) -> list[object]:
    """A tuple or a set is one value, as it is for `load`."""
    values: list[object] = []
    if isinstance(given, str):
        for term in split_terms(given):
            values += islice(_term_values(name, term), MAX_ROWS + 1 - len(values))
    elif isinstance(given, Iterable) and not isinstance(given, tuple | set | frozenset | Mapping):
        values += islice(given, MAX_ROWS + 1)
    else:
        values.append(given)
    if not values:
        raise InputError(f"{name} has no values to sweep over", hint="write a range as in N=1..60")
    return values


def _term_values(name: str, term: str) -> Iterable[object]:
    if re.fullmatch(_INTEGER, term):
        return [int(term)]
    if not (ends := _RANGE.fullmatch(term)):
        return [term]
    first, last, step = int(ends[1]), int(ends[2]), int(ends[3] or 1)
    if step == 0 or (last - first) * step < 0:
        raise InputError(f"the range {name}={term} is empty", hint="count down as in 60..1 by -1")
    return range(first, last + (1 if step > 0 else -1), step)


def filled_in(state: object, params: Mapping[str, object]) -> object:
    """A Prolog state with each variable that is named in `params` replaced by its value."""
    if not params:
        return state
    words = _QUOTED_OR_WORD.findall(state) if isinstance(state, str) else []
    for name in params:
        if name not in words or not (name[0].isupper() or name[0] == "_"):
            hint = "Prolog rules are swept through their start, as in -p N=1..60 --state '[N]'"
            raise InputError(f"{name} is not a variable of --state", hint=hint)
    return _QUOTED_OR_WORD.sub(
        lambda word: f"({params[word[0]]})" if word[0] in params else word[0], str(state)
    )
