"""The likely cause of a syntax error in Prolog, from the text of its line."""

import re
import unicodedata

_PASTED = {
    "\u2018\u2019\u201a\u2032\u00b4": "'",
    "\u201c\u201d\u201e\u2033\u00ab\u00bb": '"',
    "\u2010\u2011\u2012\u2013\u2014\u2212": "-",
    "\u2264": "=<",
    "\u2265": ">=",
    "\u2260": "\\=",
    "\u00d7\u2217": "*",
    "\u00f7": "/",
    "\u00ac": "\\+",
    "\u2190": ":-",
    "\u2192": "->",
    "\u2227": ",",
    "\u2228": ";",
}
_BORROWED = {
    "<=": "`=<`",
    "!=": "`\\=`, or `=\\=` for numbers",
    "<>": "`\\=`, or `=\\=` for numbers",
    "/=": "`\\=`, or `=\\=` for numbers",
    "=/=": "`=\\=`",
    "&&": "a comma",
    "||": "a semicolon",
    "/+": "`\\+`",
}
_QUOTED_OR_COMMENT = re.compile(r"""0'\\?.|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|/\*.*?\*/|%.*""")


def syntax_hint(line: str) -> str:
    code = _QUOTED_OR_COMMENT.sub(" ", line)
    for character in code:
        if not (character.isascii() or unicodedata.category(character)[0] in "LM"):
            return _pasted(character)
    for symbol in re.findall(r"!=|\|\||[-+*/\\^<>=~:.?@#&$]+", code):
        if symbol in _BORROWED:
            return f"Prolog has no `{symbol}`: write {_BORROWED[symbol]}"
    if re.search(r"[\w)]\s*=>\s*[\w(]", code) and (":-" in code or code[:1].isspace()):
        return "if `=>` is a comparison, write `>=`"
    if spaced := re.search(r"(?<![\w'])(?!(?:is|mod|rem|div|xor|not|do)\b)([a-z]\w*) +\(", code):
        return f"no space may stand between {spaced[1]} and its bracket"
    return "look just before the caret for a missing comma, bracket or full stop"


def _pasted(character: str) -> str:
    name = unicodedata.name(character, "character").lower()
    plain = next((plain for like, plain in _PASTED.items() if character in like), None)
    plain = plain or unicodedata.normalize("NFKC", character).strip()
    remedy = f"type {plain} instead" if plain and plain.isascii() else "remove it"
    return f"this line holds the {name} (U+{ord(character):04X}), as pasted text often does: {remedy}"
