"""The sequences of moves that a player or a team can make, and their reduced pure strategies."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from pysolve.hidden.imperfect_recall import ForgetfulSide
from pysolve.hidden.sequence_form import Choice, Side
from pysolve.hidden.tree import ExtensiveForm, InformationSet
from pysolve.model.errors import NotApplicable
from pysolve.model.limits import budget
from pysolve.model.moves import Move

MAX_STRATEGIES = 100_000

# The sequences that a pure strategy plays, 0 among them. It says nothing of the sets that it avoids.
Pure = tuple[int, ...]
# Choices that are still to be made, as a linked list.
_Agenda = tuple[int, "_Agenda"] | None


class Sequences:
    """`at[node]` is the team's sequence on the way to a node, and `sets[i]` is where its choice i is made.

    With imperfect recall, one information set lies behind several choices.
    """

    def __init__(self, tree: ExtensiveForm, team: Collection[int]) -> None:
        self.name = " and ".join(tree.players[player] for player in team)
        self.at = [0] * len(tree)
        self.sets: list[InformationSet] = []
        choices: dict[tuple[int, InformationSet], Choice] = {}
        size, tick = 1, budget().tick
        for node, (kind, children) in enumerate(zip(tree.kinds, tree.children, strict=True)):
            tick(0)
            parent = self.at[node]
            extended: Sequence[int] = [parent] * len(children)
            if isinstance(kind, InformationSet) and kind.player in team and len(children) > 1:
                if (parent, kind) not in choices:
                    choices[parent, kind] = Choice(parent, range(size, size + len(children)))
                    self.sets.append(kind)
                    size += len(children)
                extended = choices[parent, kind].options
            for child, sequence in zip(children, extended, strict=True):
                self.at[child] = sequence
        self.perfect_recall = len(set(self.sets)) == len(self.sets)
        listed = list(choices.values())
        self.side = Side(listed) if self.perfect_recall else ForgetfulSide(listed, self.sets, self.name)

    def count(self) -> int:
        """How many reduced strategies there are. Without perfect recall they must be listed."""
        if not self.perfect_recall:
            return len(self.listed)
        tick = budget().tick
        counts = [1] * self.side.size
        for parent, options in reversed(self.side.choices):
            tick(0)
            counts[parent] *= sum(counts[options.start : options.stop])
        return counts[0]

    @cached_property
    def listed(self) -> list[Pure]:
        """Every reduced strategy, the rules' first moves first."""
        if self.perfect_recall and (count := self.count()) > MAX_STRATEGIES:
            raise self._too_many(big_number(count))
        # Counted first, as holding that many long strategies could fill the memory.
        if not self.perfect_recall and any(islice(self._strategies(), MAX_STRATEGIES, None)):
            raise self._too_many("too many")
        return list(map(tuple, self._strategies()))

    def moves_of(self, strategy: Iterable[int]) -> dict[InformationSet, Move]:
        steps = (self._steps[sequence] for sequence in strategy if sequence)
        return {found: found.moves[index] for found, index in steps}

    def is_absent_minded(self) -> bool:
        """Whether one play can pass through the same information set twice."""
        repeated = {found for found, uses in Counter(self.sets).items() if uses > 1}
        passed: dict[int, frozenset[InformationSet]] = {0: frozenset()}
        for found, (parent, options) in zip(self.sets, self.side.choices, strict=True):
            if found in passed[parent]:
                return True
            passed.update(
                dict.fromkeys(options, passed[parent] | {found} if found in repeated else passed[parent])
            )
        return False

    @cached_property
    def _steps(self) -> dict[int, tuple[InformationSet, int]]:
        return {
            sequence: (found, index)
            for found, choice in zip(self.sets, self.side.choices, strict=True)
            for index, sequence in enumerate(choice.options)
        }

    def _strategies(self) -> Iterator[list[int]]:
        """Backtracking. The list that is given is changed afterwards."""
        choices, tick = self.side.choices, budget().tick
        following: list[list[int]] = [[] for _ in range(self.side.size)]
        for number in reversed(range(len(choices))):
            following[choices[number].parent].append(number)
        played: list[int] = []
        decided: dict[InformationSet, int] = {}
        # Each is a sequence to play, what is left to do, and how much had been played and decided.
        branches: list[tuple[int, _Agenda, int, int]] = [(0, None, 0, 0)]
        while branches:
            tick(0)
            sequence, agenda, length, decisions = branches.pop()
            del played[length:]
            while len(decided) > decisions:
                decided.popitem()
            played.append(sequence)
            if sequence:
                found, index = self._steps[sequence]
                decided.setdefault(found, index)
            for number in following[sequence]:
                agenda = number, agenda
            if agenda is None:
                yield played
                continue
            number, agenda = agenda
            found, options = self.sets[number], choices[number].options
            allowed = [options[decided[found]]] if found in decided else reversed(options)
            branches += [(option, agenda, len(played), len(decided)) for option in allowed]

    def _too_many(self, count: str) -> NotApplicable:
        return NotApplicable(
            f"there are {count} strategies for {self.name} to list: the limit is {MAX_STRATEGIES:,}",
            hint="plain `pysolve solve` needs no list of strategies",
        )


def big_number(number: int) -> str:
    return f"{number:,}" if number < 10**15 else f"about 10^{round(math.log10(number)):,}"
