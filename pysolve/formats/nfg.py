"""Gambit's strategic form: one simultaneous move, and an end for each cell of the table."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

from lark import Token

from pysolve.formats.explicit import ExplicitRules
from pysolve.formats.gambit import GambitFile, moves_labelled
from pysolve.model.definition import Definition, Setup
from pysolve.model.errors import InputError
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, digits
from pysolve.model.rules import End, Simultaneous
from pysolve.model.source import Source


def read(source: Source, setup: Setup) -> Definition:
    setup.allow_only(kind="an .nfg file")
    file = GambitFile(source, "nfg")
    strategies, _, outcomes, table = file.body
    cells = _cells(file, math.prod(shape := _shape(file, strategies)), outcomes, table)
    choices = [
        moves_labelled(given) if isinstance(given, list) else [Move(number + 1) for number in range(count)]
        for given, count in zip(strategies, shape, strict=True)
    ]
    # The first player's strategy changes fastest.
    results = {chosen[::-1]: state for state, chosen in enumerate(product(*reversed(choices)), 1)}
    rules = ExplicitRules(file.players, [Simultaneous(choices, results), *map(End, cells)])
    return Definition(source, rules, rules.prolog)


def _shape(file: GambitFile, strategies: Sequence[Any]) -> list[int]:
    shape = [
        len(given) if isinstance(given, list) else file.whole(given, "a number of strategies", 1)
        for given in strategies
    ]
    first = next((given[0] if isinstance(given, list) else given for given in strategies if given), None)
    if len(shape) != len(file.players):
        message = f"expected strategies for each of {len(file.players)} players, but found {len(shape)}"
    elif 0 in shape:
        message = f"{file.players[shape.index(0)]} has no strategies"
    else:
        return shape
    raise file.error(message, first) if first else InputError(message, file.source.at())


def _cells(
    file: GambitFile, count: int, outcomes: list[list[Token]] | None, table: list[Token]
) -> list[tuple[Exact, ...]]:
    seats = len(file.players)
    needed, what = (count * seats, "payoffs") if outcomes is None else (count, "outcome numbers")
    if len(table) != needed:
        message = f"the table needs {digits(needed)} {what}, but has {len(table)}"
        if len(table) > needed:
            raise file.error(message, table[needed])
        end = file.source.at_offset(len(file.source.text.rstrip()))
        raise InputError(message, end, "the file may have been cut short")
    if outcomes is None:
        return [tuple(map(file.number, table[start : start + seats])) for start in range(0, needed, seats)]
    payoffs = [(0,) * seats, *(file.payoffs(numbers, label) for label, *numbers in outcomes)]
    return [payoffs[file.whole(token, "an outcome", 0, len(outcomes))] for token in table]
