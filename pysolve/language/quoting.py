"""The words in which an expression was written. The typed tree keeps only where each one is."""

import re
from collections import defaultdict
from functools import lru_cache

from pysolve.model.errors import InputError
from pysolve.model.source import Source

from .syntax import Syntax, parse_game
from .tree import At, Const, Each, Expr, Local, Op, Read

_CONNECTIVES = {"and": "both", "or": "either", "not": "negate", "if": "choice"}
_CHAINS = ("compare", "union", "meet", "range", "sum", "product", "power")
_LISTS = ("exprs", "each", "binders", "binder", "relation", "block", "axes", "axis", "start")
_COMMENT = re.compile(r'("[^"]*")|#.*')
_Point = tuple[int, int]


def quoted(expr: Expr) -> str:
    """The expression's text on one line. Failing that, the whole line that it is on."""
    if isinstance(expr, Local):
        return expr.name
    if isinstance(expr, Read) and not expr.indices:
        return expr.variable.name
    found = _spans(expr.at.source).get((expr.at.line, expr.at.column), [])
    wanted = _CONNECTIVES.get(expr.op) if isinstance(expr, Op) else "each" if isinstance(expr, Each) else None
    if isinstance(expr, Op) and expr.op == "not" and all(span[0] != wanted for span in found):
        # `not in` is one sign in the text.
        return quoted(expr.operands[0])
    # Where several expressions start at one place, only a connective is known by that place.
    spans = [span for span in found if span[0] == wanted] or [
        span for span in found if span[0] not in ("both", "either", "each") or isinstance(expr, Const)
    ]
    return _text(expr.at.source, *spans[0][1:]) if spans else expr.at.location().text.strip()


def pattern_text(pattern: object) -> str:
    if isinstance(pattern, tuple):
        return f"({', '.join(map(pattern_text, pattern))})"
    return str(getattr(pattern, "name", "_"))


@lru_cache(maxsize=8)
def _spans(source: Source) -> dict[_Point, list[tuple[str, At, Syntax]]]:
    """For each place that the typed tree may name: a kind, its start and its last part, outermost first."""
    spans: dict[_Point, list[tuple[str, At, Syntax]]] = defaultdict(list)
    try:
        pending = list(parse_game(source).parts)
    except InputError:
        return {}
    while pending:
        syntax = pending.pop()
        if syntax.kind in _CHAINS:
            # An operation is known by the place of its sign.
            for sign, operand in zip(syntax.parts[1::2], syntax.parts[2::2], strict=False):
                spans[sign.at.line, sign.at.column].append((syntax.kind, syntax.at, operand))
        elif syntax and syntax.kind not in _LISTS:
            spans[syntax.at.line, syntax.at.column].append((syntax.kind, syntax.at, syntax))
        # A comprehension is known by the place of its element, and is quoted with what encloses it.
        for inner in (part for part in syntax.parts if part.kind == "each"):
            spans[inner.at.line, inner.at.column].append(("each", syntax.at, syntax))
        pending += syntax.parts
    return spans


def _text(source: Source, start: At, last: Syntax) -> str:
    while parts := [part for part in last.parts if part]:
        last = parts[-1]
    lines = [_COMMENT.sub(r"\1", line) for line in source.text.split("\n")[start.line - 1 :]]
    text = "\n".join(lines)
    end = sum(len(line) + 1 for line in lines[: last.at.line - start.line])
    end += last.at.column - 1 + max(1, len(last.text))
    written = text[start.column - 1 : end]
    # The syntax leaves brackets out, so those that close the last part are still to come.
    unclosed = sum(map(written.count, "([{")) - sum(map(written.count, ")]}"))
    for closing in list(re.finditer(r"[)\]}]", text[end:]))[: max(0, unclosed)][-1:]:
        written += text[end : end + closing.end()]
    return " ".join(written.split())
