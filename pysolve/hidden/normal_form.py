"""The normal form: every player's reduced strategies, played against each other."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from pysolve.hidden.strategies import Sequences, big_number
from pysolve.hidden.tree import ExtensiveForm, InformationSet
from pysolve.model.errors import NotApplicable
from pysolve.model.limits import budget
from pysolve.model.numbers import Exact, simplest
from pysolve.model.place import Place

MAX_CELLS = 1_000_000
# A smaller tree is read to its end, so that a refusal can give the true counts.
_PATIENT_NODES = 20_000
_UNREACHED = "-"

Profile = tuple[int, ...]


class NormalForm:
    """Cells are in the order of `profiles()`, where the last player's strategy changes fastest."""

    def __init__(self, start: Place) -> None:
        tree = ExtensiveForm(start, impossible=True, watch=_EarlyRefusal(start.rules.players))
        self.players = tree.players
        sides = [Sequences(tree, [player]) for player in range(len(self.players))]
        self.shape = [side.count() for side in sides]
        if math.prod(self.shape) > MAX_CELLS:
            raise _too_large(self.players, self.shape, "")
        decisions = [[found for found in sets if len(found.moves) > 1] for sets in tree.sets]
        # A strategy is named by its move at each of the player's decisions, in this order.
        self.decisions = [[tree.names[found] for found in sets] for sets in decisions]
        self.strategies = [
            _names(side, sets or every[:1])
            for side, sets, every in zip(sides, decisions, tree.sets, strict=True)
        ]
        self._strides = [math.prod(self.shape[player + 1 :]) for player in range(len(sides))]
        endings = tree.endings()
        self._unit = math.lcm(*{payoff.denominator for _, paid in endings for payoff in paid})
        self._scaled = [[0] * math.prod(self.shape) for _ in sides]
        self._fill(sides, endings)

    def profiles(self) -> Iterator[Profile]:
        return product(*map(range, self.shape))

    def payoffs(self, profile: Sequence[int]) -> tuple[Exact, ...]:
        cell = sum(strategy * stride for strategy, stride in zip(profile, self._strides, strict=True))
        if self._unit == 1:
            return tuple(table[cell] for table in self._scaled)
        return tuple(simplest(Fraction(table[cell], self._unit)) for table in self._scaled)

    def scaled_rows(self, player: int) -> list[list[int]]:
        """In a game for two, a multiple of the player's payoffs, with a row for each of their strategies."""
        table, width = self._scaled[player], self.shape[1]
        if player == 0:
            return [table[start : start + width] for start in range(0, len(table), width)]
        return [table[start::width] for start in range(width)]

    def pure_equilibria(self) -> list[Profile]:
        """The profiles from which nobody gains by changing alone."""
        tick = budget().tick
        stable = [True] * math.prod(self.shape)
        for table, count, stride in zip(self._scaled, self.shape, self._strides, strict=True):
            for block, offset in product(range(0, len(table), count * stride), range(stride)):
                tick(0)
                cells = range(block + offset, block + count * stride, stride)
                best = max(table[cell] for cell in cells)
                for cell in cells:
                    stable[cell] = stable[cell] and table[cell] == best
        return [profile for profile, holds in zip(self.profiles(), stable, strict=True) if holds]

    def _fill(self, sides: Sequence[Sequences], endings: Sequence[tuple[int, Sequence[Exact]]]) -> None:
        tick = budget().tick
        # For each player and sequence, the offsets in the table of the strategies that play it.
        offsets: list[list[list[int]]] = [[[] for _ in range(side.side.size)] for side in sides]
        for side, stride, by_sequence in zip(sides, self._strides, offsets, strict=True):
            for number, strategy in enumerate(side.listed):
                tick(0)
                for sequence in strategy:
                    by_sequence[sequence].append(number * stride)
        for node, paid in endings:
            tick(0)
            playing = (by_sequence[side.at[node]] for side, by_sequence in zip(sides, offsets, strict=True))
            cells = list(map(sum, product(*playing)))
            for table, payoff in zip(self._scaled, paid, strict=True):
                amount = int(payoff * self._unit)
                for cell in cells:
                    table[cell] += amount


class _EarlyRefusal:
    """Stops the reading of a huge tree. Each move but one of an information set adds a strategy at least."""

    def __init__(self, players: Sequence[str]) -> None:
        self._least = [1] * len(players)
        self._counted = [0] * len(players)

    def __call__(self, tree: ExtensiveForm, found: InformationSet) -> None:
        if not found.is_named and found.number > self._counted[found.player]:
            self._counted[found.player] = found.number
            self._least[found.player] += len(found.moves) - 1
        if len(tree) > _PATIENT_NODES and math.prod(self._least) > MAX_CELLS:
            raise _too_large(tree.players, self._least, "at least ")


def _names(side: Sequences, decisions: Sequence[InformationSet]) -> list[str]:
    tick = budget().tick
    names = []
    for strategy in side.listed:
        tick(0)
        moves = {found: found.moves[0] for found in decisions[:1] if len(found.moves) == 1} | side.moves_of(
            strategy
        )
        names.append("/".join(moves.get(found, _UNREACHED) for found in decisions) or _UNREACHED)
    return names


def _too_large(players: Sequence[str], counts: Sequence[int], bound: str) -> NotApplicable:
    each = ", ".join(
        f"{name} {bound}{big_number(count)}" for name, count in zip(players, counts, strict=True)
    )
    return NotApplicable(
        f"the normal form is too large: the numbers of reduced strategies are {each},"
        f" and the limit is {MAX_CELLS:,} cells",
        hint="`pysolve solve` needs no table, and `pysolve count --strategies` counts them",
    )
