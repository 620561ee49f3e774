"""The files that both hosts give a browser."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pysolve.api.examples import examples
from pysolve.model.source import read_source
from pysolve.workbench.document import Document

STATIC = Path(__file__).with_name("static")
VERSION = 1


def front_end(host: str, own: Sequence[Document], start: Mapping[str, Any]) -> dict[str, bytes]:
    """Each file by its name. `start.json` says which host this is, and has the games to choose from."""
    files = {path.name: path.read_bytes() for path in sorted(STATIC.iterdir()) if path.suffix != ".ts"}
    bundled = [{"name": e.name, "about": e.about, "text": read_source(e.path).text} for e in examples()]
    games = {"games": [each.to_json() for each in own], "examples": bundled}
    return files | {"start.json": json.dumps({"version": VERSION, "host": host, **games, **start}).encode()}
