"""The lines to and from the grader."""

import json
import os
from fractions import Fraction
from typing import Any

from pysolve.model.numbers import fraction_from_json, fraction_to_json

_REQUESTS = os.fdopen(3, "rb")
_REPLIES = os.fdopen(4, "w", encoding="ascii")


def receive() -> Any:
    line = _REQUESTS.readline()
    if not line:
        os._exit(0)
    return json.loads(line, object_hook=_number_or_object)


def send(kind: str, content: Any) -> None:
    print(json.dumps([kind, content], default=_plain), file=_REPLIES, flush=True)


def _number_or_object(pairs: dict[str, Any]) -> Any:
    return fraction_from_json(pairs) if "/" in pairs else pairs


def _plain(thing: object) -> Any:
    if isinstance(thing, Fraction):
        return fraction_to_json(thing)
    return thing.__index__() if hasattr(thing, "__index__") else repr(thing)
