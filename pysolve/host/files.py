"""How output files are written, and large ones read."""

import mmap
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO, TextIO, cast

from pysolve.model.errors import InputError, Location, reason_of


@contextmanager
def replacing(path: str | Path) -> Iterator[TextIO]:
    """Open a UTF-8 file that replaces `path` whole when the block ends, or not at all."""
    with _replacing(path, "t", encoding="utf-8", errors="replace", newline="") as file:
        yield cast(TextIO, file)


@contextmanager
def replacing_bytes(path: str | Path) -> Iterator[BinaryIO]:
    with _replacing(path, "b") as file:
        yield cast(BinaryIO, file)


@contextmanager
def _replacing(path: str | Path, kind: str, **settings: Any) -> Iterator[IO[Any]]:
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A device or a pipe must be written to, never replaced.
            with open(path, "w" + kind, **settings) as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".pysolve-{secrets.token_hex(6)}.tmp")
        try:
            with open(draft, "x" + kind, **settings) as file:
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


def mapped(path: str | Path) -> mmap.mmap | None:
    """A file's bytes, which the system reads as they are touched. None if it is empty."""
    try:
        if Path(path).exists() and not Path(path).is_file():
            raise ValueError("it is not a plain file")
        with open(path, "rb") as file:
            empty = not os.fstat(file.fileno()).st_size
            return None if empty else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read this file: {reason_of(error)}", Location(str(path))) from None
