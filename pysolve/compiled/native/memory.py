"""The memory that machine code works in: stacks that grow, and the table."""

import ctypes
from collections.abc import Callable
from typing import Any

from pysolve.host.machine import zeroed_pages
from pysolve.model.limits import budget, refused_memory

_FIRST_BUCKETS = 2**10
# Up to this size a sparse table costs little, and it loses fewer entries.
_CACHE = 2**22
# A larger table is slower to reach, and the entries that save most work are kept anyway. So it grows
# only after this many positions for each entry.
_TURNOVER = 4
# While it grows, the old table and the new both count against the limit.
_SHARE_OF_MEMORY = 0.55
# Copies old entries into new pages, which have this shift, and gives the number that are in use there.
Rehash = Callable[[Any, "Pages", int], int]


class Pages:
    """Zeroed memory at a fixed address."""

    def __init__(self, size: int) -> None:
        try:
            self.bytes = zeroed_pages(size)
        except (OSError, OverflowError):
            raise refused_memory() from None
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self.bytes))

    def grown(self, size: int) -> "Pages":
        if size > budget().memory * _SHARE_OF_MEMORY:
            raise budget().out_of_memory()
        larger = Pages(size)
        ctypes.memmove(larger.address, self.address, len(self.bytes))
        return larger


class Table:
    """Starts small, and grows until the memory limit fixes its size. After that, entries are replaced."""

    def __init__(self, entry_bytes: int) -> None:
        self._entry_bytes = entry_bytes
        self.entries = 2 * _FIRST_BUCKETS
        self.pages = Pages(self.entries * entry_bytes)
        # Entries in use, and positions entered since it last grew.
        self.used = self.searched = 0

    @property
    def shift(self) -> int:
        return _shift(self.entries)

    def make_room(self, rehash: Rehash) -> bool:
        """Whether it grew."""
        small = len(self.pages.bytes) <= _CACHE
        if self.searched < self.entries * (1 / 8 if small else _TURNOVER) or 16 * self.used < self.entries:
            return False
        return self.grow(self.entries * (4 if small else 2), rehash)

    def grow(self, wanted: int, rehash: Rehash) -> bool:
        """Whether the memory limit left any room to."""
        entries = 1 << (wanted - 1).bit_length()
        while entries > self.entries and entries * self._entry_bytes > budget().memory * _SHARE_OF_MEMORY:
            entries //= 2
        if entries == self.entries:
            return False
        pages = Pages(entries * self._entry_bytes)
        self.used = rehash(self.pages.bytes, pages, _shift(entries))
        self.pages, self.entries, self.searched = pages, entries, 0
        return True


def _shift(entries: int) -> int:
    return 64 - ((entries // 2).bit_length() - 1)
