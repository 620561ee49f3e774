"""A class whose states compare equal though they are different positions."""

from dataclasses import field, make_dataclass

import pytest

import pysolve


@pytest.mark.parametrize("compared", [False, True])
def test_equality_that_forgets_the_turn(compared):
    pile = make_dataclass("Pile", ["left", ("turn", int, field(compare=compared))], frozen=True)

    class Game:
        players = ("ann", "bob")
        initial = pile(6, 0)

        def node(self, at):
            if at.left == 0:
                return pysolve.End((-1, 1) if at.turn == 0 else (1, -1))
            return pysolve.Turn(at.turn, {k: pile(at.left - k, 1 - at.turn) for k in (1, 2) if k <= at.left})

    said = [problem.message.split(":")[0] for problem in pysolve.load(Game).check().problems]
    assert said == ([] if compared else ["equal states have different turns"])
