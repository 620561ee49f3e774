"""Which of a student's definitions was meant, where none has the name that was asked for."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher

_ALIKE = 0.6


def meant(wanted: str, defined: Collection[str]) -> str | None:
    """The one name that is most like `wanted`, or the only one there is."""
    likeness = {name: _likeness(wanted, name) for name in defined}
    best = [name for name in likeness if likeness[name] == max(likeness.values())]
    return best[0] if len(best) == 1 and (len(defined) == 1 or likeness[best[0]] >= _ALIKE) else None


def _likeness(wanted: str, name: str) -> float:
    letters = re.sub(r"[\W_]", "", name.lower())
    return (wanted in letters) + SequenceMatcher(None, wanted, letters).ratio()
