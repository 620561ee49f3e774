"""The lines to and from the grader."""

import json
from fractions import Fraction
from typing import Any

from pysolve.host.inside import leave, open_channel
from pysolve.model.numbers import fraction_from_json, fraction_to_json

_REQUESTS, _REPLIES = open_channel()


def receive() -> Any:
    line = _REQUESTS.readline()
    if not line:
        leave()
    return json.loads(line, object_hook=_number_or_object)


def send(kind: str, content: Any) -> None:
    _REPLIES.write(json.dumps([kind, content], default=_plain).encode() + b"\n")
    _REPLIES.flush()


def _number_or_object(pairs: dict[str, Any]) -> Any:
    return fraction_from_json(pairs) if "/" in pairs else pairs


def _plain(thing: object) -> Any:
    if isinstance(thing, Fraction):
        return fraction_to_json(thing)
    return thing.__index__() if hasattr(thing, "__index__") else repr(thing)
