"""What `matrix` answers: the normal form with its equilibria, as data and as text."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from pysolve.hidden.equilibria import Pair, extreme_equilibria
from pysolve.hidden.normal_form import NormalForm, Profile
from pysolve.hidden.wording import brief, indented, mix_in_words
from pysolve.model.limits import budget
from pysolve.model.numbers import Exact, show_value, simplest

MAX_SHOWN_CELLS = 2500
_LONGEST_NAME = 20
_WIDTH = 100


@dataclass
class Equilibrium:
    """Each player's strategies with their probabilities, and what each player then expects."""

    strategies: dict[str, dict[str, Exact]]
    payoffs: dict[str, Exact]

    def to_json(self) -> dict[str, Any]:
        mixes = {player: _shown(mix) for player, mix in self.strategies.items()}
        return {"strategies": mixes, "payoffs": _shown(self.payoffs)}

    def __str__(self) -> str:
        plays = "; ".join(f"{player} plays {mix_in_words(mix)}" for player, mix in self.strategies.items())
        return f"{plays}; payoffs {', '.join(map(brief, self.payoffs.values()))}"


class Table:
    """`mixed_equilibria` has the extreme equilibria that are not pure, and is None unless two play."""

    def __init__(self, form: NormalForm) -> None:
        self._form = form
        self._stable = form.pure_equilibria()
        self.players = list(form.players)
        self.shape = form.shape
        self.strategies = dict(zip(self.players, form.strategies, strict=True))
        self.decisions = dict(zip(self.players, form.decisions, strict=True))
        self.pure_equilibria = [self._equilibrium([{chosen: 1} for chosen in each]) for each in self._stable]
        self.mixed_equilibria: list[Equilibrium] | None = None
        # Whether the two lists hold every extreme equilibrium.
        self.complete = len(self.players) == 1
        self._connected = False
        if len(self.players) == 2:
            found = extreme_equilibria(form.scaled_rows(0), form.scaled_rows(1))
            self.mixed_equilibria = [self._mixed(pair) for pair in found.pairs if min(map(max, pair)) < 1]
            self.complete = found.complete
            self._connected = any(len(set(mixes)) < len(mixes) for mixes in zip(*found.pairs, strict=True))

    def __getitem__(self, profile: int | Sequence[int]) -> tuple[Exact, ...]:
        """The payoffs when each player takes the strategy of this index: `table[0, 2]`."""
        indices = [profile] if isinstance(profile, int) else profile
        return self._form.payoffs(
            [range(count)[index] for count, index in zip(self.shape, indices, strict=True)]
        )

    def to_json(self) -> dict[str, Any]:
        cells: list[Any] = [list(map(show_value, self._form.payoffs(each))) for each in self._form.profiles()]
        for count in reversed(self.shape[1:]):
            cells = [cells[start : start + count] for start in range(0, len(cells), count)]
        mixed = self.mixed_equilibria
        return {
            "players": self.players,
            "shape": self.shape,
            "decisions": self.decisions,
            "strategies": self.strategies,
            "payoffs": cells,
            "pure_equilibria": [each.to_json() for each in self.pure_equilibria],
            "mixed_equilibria": None if mixed is None else [each.to_json() for each in mixed],
            "complete": self.complete,
        }

    def __str__(self) -> str:
        counts = ", ".join(
            f"{player} {count:,}" for player, count in zip(self.players, self.shape, strict=True)
        )
        lines = [f"reduced strategies: {counts}"]
        if math.prod(self.shape) <= MAX_SHOWN_CELLS:
            lines += [*self._legend(), *self._grids()]
        else:
            lines.append(
                "the table is too large to print: --json and `pysolve export` to .nfg give all of it"
            )
        return "\n".join([*lines, "", *self._findings()])

    def __repr__(self) -> str:
        return f"<Table of {' by '.join(map(str, self.shape))} strategies>"

    def _mixed(self, pair: Pair) -> Equilibrium:
        return self._equilibrium([{n: simplest(p) for n, p in enumerate(mix) if p} for mix in pair])

    def _equilibrium(self, mixes: Sequence[dict[int, Exact]]) -> Equilibrium:
        budget().tick(0)
        payoffs: list[Exact] = [0] * len(mixes)
        for profile in product(*mixes):
            weight = math.prod(mix[chosen] for mix, chosen in zip(mixes, profile, strict=True))
            paid = self._form.payoffs(profile)
            payoffs = [simplest(total + weight * payoff) for total, payoff in zip(payoffs, paid, strict=True)]
        named = {
            player: {names[chosen]: share for chosen, share in mix.items()}
            for (player, names), mix in zip(self.strategies.items(), mixes, strict=True)
        }
        return Equilibrium(named, dict(zip(self.players, payoffs, strict=True)))

    def _labels(self, player: str) -> list[str]:
        names = self.strategies[player]
        return names if max(map(len, names)) <= _LONGEST_NAME else [f"#{n + 1}" for n in range(len(names))]

    def _legend(self) -> Iterator[str]:
        for player, names in self.strategies.items():
            if len(self.decisions[player]) > 1:
                yield f"a strategy of {player} gives a move for each of these, or - where it never comes:"
                yield from (f"  {decision}" for decision in self.decisions[player])
            if (labels := self._labels(player)) != names:
                yield f"the strategies of {player}:"
                yield from (f"  {label:<4} {name}" for label, name in zip(labels, names, strict=True))

    def _grids(self) -> Iterator[str]:
        """The first player's rows and the second's columns, once for each choice of the others."""
        labels, stable = list(map(self._labels, self.players)), set(self._stable)

        def cell(profile: Profile) -> str:
            return ", ".join(map(brief, self._form.payoffs(profile))) + ("*" if profile in stable else " ")

        corner = " \\ ".join(self.players[:2])
        for rest in product(*map(range, self.shape[2:])):
            heads: dict[Profile, str] = {(): "payoff"}
            if len(labels) > 1:
                heads = {(column, *rest): label for column, label in enumerate(labels[1])}
            columns = [
                [f"{head} ", *(cell((row, *others)) for row in range(self.shape[0]))]
                for others, head in heads.items()
            ]
            plays = [f"{self.players[seat]} plays {labels[seat][n]}" for seat, n in enumerate(rest, 2)]
            yield from _blocks([corner, *labels[0]], columns, [", ".join(plays) + ":"] if plays else [])

    def _findings(self) -> Iterator[str]:
        yield f"pure equilibria (*): {len(self.pure_equilibria):,}" if self._stable else "no pure equilibrium"
        yield from indented(self.pure_equilibria)
        if self.mixed_equilibria is None:
            yield from ["mixed equilibria are listed for two players only"] * (len(self.players) > 2)
            return
        if self.mixed_equilibria:
            yield f"mixed equilibria: {len(self.mixed_equilibria):,}"
            yield from indented(self.mixed_equilibria)
        if not self.complete:
            yield "the list of mixed equilibria may be incomplete: the table is too large to search in full"
        elif not self.mixed_equilibria and not self._connected:
            yield "no mixed equilibrium"
        if self._connected:
            yield "where two equilibria differ for one player only, every mixture of them is one too"


def _blocks(side: list[str], columns: list[list[str]], title: list[str]) -> Iterator[str]:
    """A table, cut into blocks that fit the page."""
    margin = max(map(len, side))
    blocks: list[list[str]] = []
    for column in columns:
        width = max(map(len, column)) + 2
        if not blocks or len(blocks[-1][0]) + width > _WIDTH:
            blocks.append([label.ljust(margin) for label in side])
        blocks[-1] = [line + text.rjust(width) for line, text in zip(blocks[-1], column, strict=True)]
    for block in blocks:
        yield from ["", *title, *map(str.rstrip, block)]


def _shown(numbers: dict[str, Exact]) -> dict[str, str]:
    return {name: show_value(number) for name, number in numbers.items()}
