"""How output files are written."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from pysolve.model.errors import InputError, Location, reason_of


@contextmanager
def replacing(path: str | Path) -> Iterator[TextIO]:
    """Open a UTF-8 file that replaces `path` whole when the block ends, or not at all."""
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A device or a pipe must be written to, never replaced.
            with open(path, "w", encoding="utf-8", newline="") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".pysolve-{secrets.token_hex(6)}.tmp")
        try:
            with open(draft, "x", encoding="utf-8", errors="replace", newline="") as file:
                yield file
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write this file: {reason_of(error)}", Location(str(path))) from None


def write_whole(path: str | Path, text: str) -> None:
    """Replace a file with this text, or leave it as it was."""
    with replacing(path) as file:
        file.write(text)
