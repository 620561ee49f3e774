"""A progress line on standard error, for work that takes a while on a terminal."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pysolve.model.limits import Watcher

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_UPDATES = 0.1


class _StatusLine(Watcher):
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._next_update = self._started + _QUIET_SECONDS
        self._has_total = False
        self._showing = False

    def progress(self, done: int, total: int | None, unit: str) -> None:
        now = time.monotonic()
        # A count of rows says more than the count of positions within one row.
        self._has_total |= total is not None
        if now < self._next_update or (self._has_total and total is None) or not sys.stderr.isatty():
            return
        self._next_update = now + _SECONDS_BETWEEN_UPDATES
        count = f"{done:,}" if total is None else f"{done:,} of {total:,}"
        line = f"{count} {unit}, {now - self._started:.0f} s (Ctrl-C stops)"
        self._write(line[: shutil.get_terminal_size().columns - 1])
        self._showing = True

    def note(self, text: str) -> None:
        self.clear()
        print(f"note: {text}", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._showing:
            self._write("")
            self._showing = False

    def _write(self, line: str) -> None:
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)


_lines: list[_StatusLine] = []


@contextmanager
def terminal_watcher() -> Iterator[Watcher]:
    _lines.append(_StatusLine())
    try:
        yield _lines[-1]
    finally:
        _lines.pop().clear()


def clear_progress() -> None:
    """Make way for other output."""
    for line in _lines:
        line.clear()
