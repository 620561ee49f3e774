"""Moves, written as Prolog terms with no space after a comma."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from pysolve.model.characters import plain
from pysolve.model.numbers import digits

_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\t": "\\t", "\r": "\\r", "\a": "\\a", "\b": "\\b"}
_ESCAPES |= {"\f": "\\f", "\v": "\\v"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()} | {"''": "'", "\\e": "\x1b"}
_SYMBOLS = frozenset("-+*/\\^<>=~:.?@#&$")
_CODE = re.compile(r"\\(?:x([0-9A-Fa-f]{1,6})\\|u([0-9A-Fa-f]{4})|U([0-9A-Fa-f]{8})|([0-7]{1,7})\\|.)|''")
_TOKEN = re.compile(
    r"""'(?:[^'\\]|\\(?:x[0-9A-Fa-f]+|[0-7]+)\\|\\.|'')*'|"(?:[^"\\]|\\.|"")*"|.""", re.DOTALL
)
_CALL = re.compile(r"""('(?:[^'\\]|\\.)*'|\w+|[^\0-\x7f]+)\((.*)\)""", re.DOTALL)
_WORD = re.compile(_TOKEN.pattern.removesuffix(".") + r"""[^][(){},|'" ]+""", re.DOTALL)

# Symbols that Prolog takes for letters at the start of a name.
_ALSO_LETTERS = "\u2118\u212e\u309b\u309c"


class Move(str):
    """A move. It is its own notation, so it compares equal to text such as "mark(2,2)"."""

    __slots__ = ()

    @property
    def name(self) -> str:
        """`mark` for `mark(2,2)`. A move that is not of that shape is its own name, unquoted."""
        return unquote(self._parts()[0])

    @property
    def args(self) -> tuple["int | Move", ...]:
        """`(2, 2)` for `mark(2,2)`."""
        return tuple(int(arg) if re.fullmatch(r"-?[0-9]+", arg) else Move(arg) for arg in self._parts()[1])

    def _parts(self) -> tuple[str, list[str]]:
        call = _CALL.fullmatch(self)
        if call and all(depth >= 0 for _, depth in _tokens(call[2])):
            return call[1], split_terms(call[2])
        return str(self), []


def quote(name: str) -> str:
    """A name as a Prolog atom, in quotes only where Prolog needs them."""
    # Python allows the middle dot in a name, and Prolog's reader does not.
    if name.isidentifier() and name[0] != "_" and not name[0].isupper() and "·" not in name:
        return name
    symbols = all(map(_is_symbol, name)) and not name.startswith(("/*", *_ALSO_LETTERS))
    if name in ("!", ";", "{}") or (symbols and name not in ("", ".")):
        return name
    # SWI-Prolog 9 cannot read some escapes above U+FFFF, but does read the characters themselves.
    escaped = (
        _ESCAPES.get(c) or (c if c.isprintable() or c > "\uffff" else f"\\x{ord(c):X}\\") for c in name
    )
    return f"'{''.join(escaped)}'"


def _is_symbol(character: str) -> bool:
    if character.isascii():
        return character in _SYMBOLS
    return unicodedata.category(character)[0] in "PS"


def respelt(move: str) -> Move:
    """A move with its atoms as `quote` writes them. Beyond ASCII, Prolog's way depends on its version."""

    def atom(word: re.Match[str]) -> str:
        text = word[0]
        if text[0] == "'":
            return quote(unquote(text)) if "\\" in text or not text.isascii() else text
        return text if text[0] == '"' or text.isascii() or _SYMBOLS.intersection(text) else quote(text)

    return Move(move if move.isascii() and "\\" not in move else _WORD.sub(atom, move))


def unquote(atom: str) -> str:
    """The text of a quoted atom. Anything else is returned as it is."""
    if len(atom) < 2 or atom[0] != "'" or _TOKEN.findall(atom) != [atom]:
        return atom

    def character(escape: re.Match[str]) -> str:
        if escape.lastindex is None:
            return _UNESCAPES.get(escape[0], escape[0][1:])
        return chr(min(int(escape[escape.lastindex], 8 if escape[4] else 16), 0x10FFFF))

    return _CODE.sub(character, atom[1:-1])


def notation(value: object) -> Move:
    """A Python value as a move: text is an atom, and `("mark", 2, 2)` is `mark(2,2)`."""
    match value:
        case Move():
            return value
        case bool():
            return Move(str(value).lower())
        case int():
            return Move(digits(value))
        case Fraction():
            return Move(f"{digits(value.numerator)}r{digits(value.denominator)}")
        case (str() as name, *args) if args and isinstance(value, tuple):
            return Move(f"{quote(name)}({','.join(map(notation, args))})")
        case tuple() | list():
            return Move(f"[{','.join(map(notation, value))}]")
    return Move(quote(str(value)))


def name_apart(moves: Iterable[Move]) -> list[Move]:
    """Write the second use of a name as `nth(2,Move)`, and so on."""
    uses: Counter[Move] = Counter()
    named: dict[Move, None] = {}
    for move in moves:
        name = move
        while name in named:
            uses[move] += 1
            name = Move(f"nth({uses[move] + 1},{move})")
        named[name] = None
    return list(named)


def joint_move(choices: Sequence[Move]) -> Move:
    """What all the players did at once, as the list `[heads,tails]`."""
    return Move(f"[{','.join(choices)}]")


def split_terms(text: str) -> list[str]:
    """Split at the commas that lie outside all brackets and quotes."""
    terms: list[list[str]] = [[]]
    for token, depth in _tokens(text):
        if token == "," and depth == 0:
            terms.append([])
        else:
            terms[-1].append(token)
    return [term for tokens in terms if (term := "".join(tokens).strip())]


def find_move(typed: str, legal: Sequence[Move]) -> Move | None:
    """The legal move that a person means, forgiving spaces, quotes, pasted characters and a full stop."""
    if typed in legal:
        return Move(typed)
    for spelling in (_without_spaces, _without_quotes, _retyped):
        for wanted in (spelling(typed), spelling(typed.strip().removesuffix("."))):
            matches = [move for move in legal if spelling(move) == wanted]
            if len(matches) == 1:
                return matches[0]
    return None


def _without_spaces(text: str) -> str:
    return "".join(token for token in _TOKEN.findall(text) if not token.isspace())


def _without_quotes(text: str) -> str:
    return "".join("".join(map(unquote, _TOKEN.findall(text))).split())


def _retyped(text: str) -> str:
    return re.sub("['\"]", "", plain(_without_quotes(unicodedata.normalize("NFC", text))))


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    depth = 0
    for token in _TOKEN.findall(text):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        yield token, depth
