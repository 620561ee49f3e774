"""Random plays of a reference game, and a record of their positions that can stand in for its rules."""

import json
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from pysolve.model.errors import InputError
from pysolve.model.moves import Move
from pysolve.model.rules import Chance, End, Node, Rules, Simultaneous, State, Traits, Turn, successors
from pysolve.model.source import Source

# Where a move leads if no play of the record made it.
UNRECORDED = ("unrecorded",)
# Each position, with the move that was made there.
Play = list[tuple[State, Move | None]]

_FORMAT = {"format": "pysolve record", "version": 1}
_PLAYS = 100
_LONGEST_PLAY = 150
_MOST_STEPS = 3000


def random_plays(rules: Rules, seed: object) -> list[Play]:
    random = Random(f"plays {seed}")
    plays: list[Play] = []
    while len(plays) < _PLAYS and sum(map(len, plays)) < _MOST_STEPS:
        play: Play = []
        state = rules.initial
        while len(play) < _LONGEST_PLAY and (
            moves := [pair for pair in successors(rules.node(state)) if pair[1] != UNRECORDED]
        ):
            move, result = random.choice(moves)
            play.append((state, move))
            state = result
        plays.append([*play, (state, None)])
    return plays


def record_text(rules: Rules, plays: Sequence[Play]) -> str:
    """What happens in each position of the plays. It does not say why, nor how states are written."""
    numbers: dict[State, int] = {}
    for play in plays:
        for state, _ in play:
            numbers.setdefault(state, len(numbers))

    def plain(node: Node) -> list[Any]:
        results = [numbers.get(state) for _, state in successors(node)]
        match node:
            case End():
                return ["end", list(map(str, node.payoffs))]
            case Turn():
                return ["turn", node.player, [move for move, _ in node.moves], results]
            case Chance():
                return ["chance", [[move, str(odds)] for move, odds, _ in node.outcomes], results]
        return ["simultaneous", node.choices, results]

    traits = {"numeric": rules.traits.numeric and not rules.traits.payoffs_unmentioned}
    about = _FORMAT | traits | {"par": str(rules.traits.par), "players": rules.players}
    positions = [[plain(rules.node(state)), rules.board(state)] for state in numbers]
    return json.dumps(about | {"positions": positions}, separators=(",", ":"))


class RecordedRules(Rules[Any]):
    """A state is a position's number in the record. Play stops where the record does."""

    def __init__(self, source: Source) -> None:
        try:
            content = json.loads(source.text)
            if not _FORMAT.items() <= content.items():
                raise ValueError
            self.players, self.initial = tuple(content["players"]), 0
            self.traits = replace(Traits(), numeric=content["numeric"], par=Fraction(content["par"]))
            self._boards = [board for _, board in content["positions"]]
            self._nodes = [_node(plain) for plain, _ in content["positions"]]
            states = {state for node in self._nodes for _, state in successors(node)} | {0}
            if not states <= {UNRECORDED, *range(len(self._nodes))}:
                raise ValueError
        except (ValueError, LookupError, TypeError, AttributeError, ZeroDivisionError):
            hint = "use the self-check as it was handed out, with the pysolve that made it or a later one"
            raise InputError("this is not a record in version 1 of the format", source.at(), hint) from None

    def node(self, state: Any) -> Node:
        return End((self.traits.par,) * len(self.players)) if state == UNRECORDED else self._nodes[int(state)]

    def show(self, state: Any) -> str:
        return "\n".join(" ".join(cell or "." for cell in row) for row in self.board(state) or ())

    def board(self, state: Any) -> Sequence[Sequence[str]] | None:
        rows: Sequence[Sequence[str]] | None = self._boards[state]
        return rows


def _node(plain: list[Any]) -> Node:
    if plain[0] == "end":
        return End(tuple(map(Fraction, plain[1])))
    results = [UNRECORDED if number is None else number for number in plain[-1]]
    if plain[0] == "turn":
        return Turn(plain[1], list(zip(map(Move, plain[2]), results, strict=True)))
    if plain[0] == "chance":
        return Chance([(Move(m), Fraction(p), s) for (m, p), s in zip(plain[1], results, strict=True)])
    choices = [list(map(Move, moves)) for moves in plain[1]]
    return Simultaneous(choices, dict(zip(product(*choices), results, strict=True)))
