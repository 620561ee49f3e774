"""Both ways of writing GDL, parsed to the same nested lists."""

import re
from dataclasses import dataclass, replace
from typing import Any

from lark import Token, Transformer, v_args

from pysolve.formats.parsing import parse
from pysolve.model.characters import is_invisible
from pysolve.model.source import Source

_COMMENTS = re.compile(r"(?:\s|[;%][^\n]*)*+")
_STRAY = re.compile(r"(?<![^\s()])[\u200b-\u200f\u2060\ufeff]+")
_INFIX_START = re.compile(r"\w+(?:\(|\s*:-)")


@dataclass(frozen=True, slots=True)
class Expression:
    """A word, or else a list of expressions."""

    offset: int
    word: str | None = None
    items: tuple["Expression", ...] = ()


def parse_expressions(source: Source) -> tuple[Expression, ...]:
    source = replace(source, text=_STRAY.sub(lambda stray: " " * len(stray[0]), source.text))
    comments = _COMMENTS.match(source.text)
    infix = comments and _INFIX_START.match(source.text, comments.end())
    grammar, transformer = ("gdl_infix", _Infix) if infix else ("gdl", _Prefix)
    found: tuple[Expression, ...] = parse(source, grammar, {"WORD": "a name", "NAME": "a name"}, transformer)
    # Game servers send the whole description as one list.
    if len(found) == 1 and found[0].items and found[0].items[0].word is None:
        return found[0].items
    return found


def _word(text: str, token: Token) -> Expression:
    # Any character may be in a name, so one that was pasted by mistake would silently make another name.
    seen = text if text.isascii() else "".join(each for each in text if not is_invisible(each)) or text
    return Expression(token.start_pos or 0, "<=" if seen in ("⇐", "⟸", "＜＝") else seen.lower())


def _led_by(word: str, *items: Expression) -> Expression:
    return Expression(items[0].offset, items=(Expression(items[0].offset, word), *items))


@v_args(inline=True)
class _Prefix(Transformer[Token, Any]):
    def start(self, *expressions: Expression) -> tuple[Expression, ...]:
        return expressions

    def form(self, opening: Token, *items: Expression) -> Expression:
        return Expression(opening.start_pos or 0, items=items)

    def word(self, token: Token) -> Expression:
        return _word(token, token)


@v_args(inline=True)
class _Infix(Transformer[Token, Any]):
    def start(self, *expressions: Expression) -> tuple[Expression, ...]:
        return expressions

    def rule(self, head: Expression, _: Token, body: Expression) -> Expression:
        return _led_by("<=", head, body)

    def either(self, *items: Expression) -> Expression:
        return _led_by("or", *items)

    def both(self, *items: Expression) -> Expression:
        return _led_by("and", *items)

    def negation(self, _: Token, item: Expression) -> Expression:
        return _led_by("not", item)

    def call(self, *items: Expression) -> Expression:
        return Expression(items[0].offset, items=items)

    def name(self, token: Token) -> Expression:
        if token == "_":
            return _word(f"?_{token.start_pos}", token)
        if token[0].isupper() or token[0] == "_":
            # As in Prolog, `Row` and `ROW` are two variables.
            return Expression(token.start_pos or 0, f"?{token}")
        return _word(token, token)
