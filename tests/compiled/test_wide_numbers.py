"""Past 64 bits the compiled engines refuse, and up to there they agree with the interpreter."""

from collections import Counter

import pytest
from back_ends import define
from compiled_games import assert_solves
from random_arithmetic import random_arithmetic

import pysolve
from pysolve.compiled.form.dag import Unsupported
from pysolve.model.errors import NotApplicable

WIDE_CONSTANT = """\
game g
players a, b
state m: 3..7 = 7
state r: 0..9 = 9
move quit: r := 0
move pick(i in {10}): r := (i * 1000000000000000000) % m
draw if r == 0
win(p) if r < 9 and (p == a) == (r == 3)
"""


def test_a_constant_past_64_bits_is_refused_and_another_engine_answers():
    with pysolve.loads(WIDE_CONSTANT) as game:
        with pytest.raises(NotApplicable, match="64 bits"):
            game.solve(engine="native")
        assert 10**19 % 7 == 3 and game.solve().outcome == "win"


@pytest.mark.parametrize("seeds", [range(24), pytest.param(range(24, 120), marks=pytest.mark.slow)])
def test_generated_arithmetic(seeds):
    kinds = Counter()
    for seed in seeds:
        try:
            kinds += assert_solves(define(random_arithmetic(seed)), "native")
        except Unsupported as refusal:
            assert "64 bits" in str(refusal)
            kinds["refused"] += 1
    assert kinds["exact"] > len(seeds) and kinds["refused"]
