"""What the solver asks of an engine. Positions are keys, and values are for the player to move."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from .form.program import StopReason


@dataclass
class SearchResult:
    value: int
    # The canonical keys along best play. It stops early where the next move needs no search.
    line: list[int]
    nodes: int


class Stopped(Exception):
    """One of the searches met trouble at the end of this path of canonical keys, or one move on."""

    def __init__(self, trouble: StopReason, question: int, path: Sequence[int]) -> None:
        self.trouble, self.question, self.path = trouble, question, path


class Engine(ABC):
    """Keeps its table between questions."""

    def pose(self, key: int) -> None:  # noqa: B027  (only an engine that saves its progress cares)
        """The searches that follow are all part of solving this position."""

    @abstractmethod
    def search(self, keys: Sequence[int], whole_line: bool, in_parallel: bool = False) -> list[SearchResult]:
        """A finding for each position. No ending may hold in any of them."""

    def values(self, keys: Sequence[int]) -> list[int]:
        """The same without the lines."""
        return [finding.value for finding in self.search(keys, False)]

    @abstractmethod
    def close(self) -> None:
        """Free the table and any process."""
