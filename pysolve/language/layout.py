"""Line breaks and indentation, as tokens for the grammar."""

from collections.abc import Iterator, Sequence

from lark import Token

from pysolve.model.errors import InputError
from pysolve.model.source import Source

from .limits import MAX_DEPTH, too_deep

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
# No declaration ever began with a name, so these words need not be reserved.
_OPENINGS = {"use": "_USE", "show": "_SHOW", "repeat": "_REPEAT"}


def logical_lines(tokens: Sequence[Token], source: Source) -> list[list[Token]]:
    """The tokens of each line that has any. A line continues while a bracket is open."""
    lines: list[list[Token]] = [[]]
    opened: list[Token] = []
    for token in tokens:
        if token.type == "_NL":
            if lines[-1] and not opened:
                lines.append([])
            continue
        lines[-1].append(token)
        if token in _CLOSERS:
            opened.append(token)
            if len(opened) > MAX_DEPTH:
                raise too_deep(source.at(token.line, token.column))
        elif token in _CLOSERS.values():
            _close(opened, token, source)
    if opened:
        where = source.at(opened[-1].line, opened[-1].column)
        raise InputError(
            f"this {opened[-1]} is never closed", where, f"add the missing {_CLOSERS[opened[-1]]}"
        )
    return [line for line in lines if line]


def _close(opened: list[Token], closer: Token, source: Source) -> None:
    where = source.at(closer.line, closer.column)
    if not opened:
        raise InputError(f"this {closer} closes nothing", where, "remove it, or add the opening bracket")
    opener = opened.pop()
    if closer != _CLOSERS[opener]:
        message = f"this {closer} does not match the {opener} at line {opener.line}, column {opener.column}"
        raise InputError(message, where, f"close that with {_CLOSERS[opener]} first")


def margins(lines: Sequence[Sequence[Token]], source: Source) -> list[str]:
    """The white space before each line."""
    text = source.text.split("\n")
    return [text[(line[0].line or 1) - 1][: (line[0].column or 1) - 1] for line in lines]


def laid_out(lines: Sequence[Sequence[Token]], source: Source, tab: int, declares: bool) -> Iterator[Token]:
    """The tokens with _NL, _INDENT, _DEDENT and $END among them. The first line sets the left edge."""
    levels: list[int] = []
    end = Token("_NL", "", 0, 1, 1, 1, 1, 0)
    for line, margin in zip(lines, margins(lines, source), strict=True):
        width = len(margin.expandtabs(tab))
        levels = levels or [width]
        if width > levels[-1]:
            levels.append(width)
            yield Token.new_borrow_pos("_INDENT", "", line[0])
        while width < levels[-1] and len(levels) > 1:
            levels.pop()
            yield Token.new_borrow_pos("_DEDENT", "", end)
        if width > levels[-1]:
            hint = "line it up with the other lines of its block"
            raise InputError("this indentation matches no line above", source.at(line[0].line), hint)
        levels[-1] = width
        opens = declares and len(levels) == 1 and _OPENINGS.get(line[0])
        yield Token.new_borrow_pos(opens, line[0], line[0]) if opens else line[0]
        yield from line[1:]
        last = line[-1]
        end = Token(
            "_NL", "", last.end_pos, last.line, last.end_column, last.line, last.end_column, last.end_pos
        )
        yield end
    for _ in levels[1:]:
        yield Token.new_borrow_pos("_DEDENT", "", end)
    yield Token.new_borrow_pos("$END", "", end)
