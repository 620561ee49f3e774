"""Students' names as file names, as spreadsheet cells, and as things to match."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

_LONGEST = 60
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)


def words(text: str) -> list[str]:
    """Letters and digits only, without case or accents."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", bare.casefold())


def file_names(names: Sequence[str]) -> list[str]:
    """A name for each that is one harmless step of a path, and differs even where case does not count."""
    plain = [_file_name(name) for name in names]
    uses = Counter(name.casefold() for name in plain)
    return [
        safe if uses[safe.casefold()] == 1 else f"{safe}-{_digest(name)}"
        for name, safe in zip(names, plain, strict=True)
    ]


def as_text_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text[:1] in ("\t", "\r") else text


def _file_name(name: str) -> str:
    safe = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", name)).strip("_-")
    if not safe or len(safe) > _LONGEST or _WINDOWS_DEVICES.fullmatch(safe):
        return f"{safe[: _LONGEST - 10]}-{_digest(name)}".lstrip("-")
    return safe


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
