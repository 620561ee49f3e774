"""Characters that slides and word processors put in the place of plain ones."""

import unicodedata

_MEANT = {
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‘’‚‛′´", "'"),
    **dict.fromkeys("−–—‐‑‒―", "-"),
    **dict.fromkeys("×·⋅∗", "*"),
    **dict.fromkeys("÷⁄∕", "/"),
    **dict.fromkeys("≤⩽⇐⟸", "<="),
    **dict.fromkeys("≥⩾", ">="),
    **dict.fromkeys("→⟶", "->"),
    **dict.fromkeys("∼˜", "~"),
    "≠": "!=",
    "≔": ":=",
    "∶": ":",
    "∣": "|",
    "…": "..",
    "、": ",",
    "。": ".",
}


def is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf"


def meant_by(character: str) -> str | None:
    """The ASCII text that a character stands for, if it stands for any."""
    if character.isascii():
        return None
    if is_invisible(character):
        return ""
    simpler = "".join(
        _MEANT.get(each, each) for each in _MEANT.get(character) or unicodedata.normalize("NFKC", character)
    )
    # Letters such as ª belong in names.
    return simpler if simpler.isascii() and unicodedata.category(character) not in ("Lo", "Lm") else None


def plain(text: str) -> str:
    return "".join(character if (meant := meant_by(character)) is None else meant for character in text)


def retyping_hint(text: str) -> str | None:
    """Advice on the first character of the text that only looks like a plain one."""
    for character in text:
        if (meant := meant_by(character)) is not None:
            name = f"U+{ord(character):04X} ({unicodedata.name(character, 'unnamed').lower()})"
            if not meant.strip():
                return f"there is a hidden {name} here, as in pasted text; retype that part"
            return f"{character} is {name}, as in pasted text; write {meant}"
    return None
