"""A small neural network that guesses how good a move is. It only orders moves.

Its inputs are the bits of the key after the move, and the score that the rules' own order gives it. It has
one hidden layer of rectified units. A move changes few bits, so its sums are made from its position's.
"""

import math

from ..subset import Array, Struct, external, f32, inline, local, trailing_zeros, u64
from .game import KEY_BITS, TOP, Key, mover
from .scores import unscored

UNITS = 32
# The weights are rows of UNITS numbers: one for each bit of the key, and then these. The last two are pairs,
# for the player who makes the move.
OTHER_ROWS = 5
HINT, BIASES, OUTPUTS, ROWS = KEY_BITS, KEY_BITS + 1, KEY_BITS + 3, KEY_BITS + OTHER_ROWS
_WORD_STARTS = tuple(range(0, Key.bits, 64))


@external()
def add_scaled(target: Array[f32], start: Array[f32], row: Array[f32], factor: float) -> None:
    """target = start + factor * row. `vectors.py` writes this and the next two."""
    raise NotImplementedError


@external()
def rectified_dot(sums: Array[f32], row: Array[f32]) -> float:
    """The dot product, over the units whose sums are positive."""
    raise NotImplementedError


@external()
def where_active(target: Array[f32], sums: Array[f32], row: Array[f32]) -> None:
    """target = row where the sum is positive, and 0 elsewhere."""
    raise NotImplementedError


@inline
def squashed(guess: float) -> float:
    """Where there are only wins, draws and losses, a guess is of the odds, and may go on growing."""
    if TOP == 1:
        return 2.0 / (1.0 + math.exp(-2.0 * guess)) - 1.0
    return guess


class Network(Struct):
    weights: Array[f32]
    # These bring the rules' score of a move to about -1..1, and the output to the scale of the payoffs.
    hint_centre: float
    hint_scale: float
    payoff_scale: float

    @inline
    def row(self, number: int) -> Array[f32]:
        return self.weights[number * UNITS :]

    @inline
    def add_rows(self, sums: Array[f32], bits: Key, factor: float) -> None:
        for start in _WORD_STARTS:
            word = u64(bits >> start)
            while word:
                add_scaled(sums, sums, self.row(start + trailing_zeros(word)), factor)
                word &= word - 1

    @inline
    def sum_up(self, target: Array[f32], key: Key, second_player: bool) -> None:
        sums, bias = local(f32, UNITS), self.row(BIASES + second_player)
        self.add_rows(sums, unscored(key), 1.0)
        add_scaled(target, sums, bias, 1.0)

    @inline
    def guess(self, before: Array[f32], key: Key, result: Key, hint: float) -> float:
        """What the mover may yet gain after a move from `key`, whose sums are `before`."""
        sums, changed = local(f32, UNITS), unscored(key ^ result)
        add_scaled(sums, before, self.row(HINT), hint)
        self.add_rows(sums, changed & result, 1.0)
        self.add_rows(sums, changed & key, -1.0)
        return rectified_dot(sums, self.row(OUTPUTS + mover(key)))

    def learn(self, key: Key, result: Key, hint: float, target: float, rate: float) -> None:
        """One step of gradient descent on the squared error of that guess."""
        sums, slope, active = local(f32, UNITS), local(f32, UNITS), local(f32, UNITS)
        hinted, bias, output = self.row(HINT), self.row(BIASES + mover(key)), self.row(OUTPUTS + mover(key))
        self.sum_up(sums, result, mover(key))
        add_scaled(sums, sums, hinted, hint)
        step = rate * max(-1.0, min(target - squashed(rectified_dot(sums, output)), 1.0))
        where_active(slope, sums, output)
        where_active(active, sums, sums)
        add_scaled(output, output, active, step)
        add_scaled(bias, bias, slope, step)
        add_scaled(hinted, hinted, slope, step * hint)
        for start in _WORD_STARTS:
            word = u64(unscored(result) >> start)
            while word:
                row = self.row(start + trailing_zeros(word))
                add_scaled(row, row, slope, step)
                word &= word - 1
