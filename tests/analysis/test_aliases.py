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
    if compared:
        assert pysolve.load(Game).solve().outcome == "loss"
    else:
        with pytest.raises(pysolve.RuleError, match="equal states have different turns"):
            pysolve.load(Game).solve()


def scoring(counts):
    """Two picks of 0 or 1, and two idle moves. The note may be the score, or may be for show."""
    state = make_dataclass("State", ["step", ("note", int, field(compare=False))], frozen=True, slots=True)

    class Game:
        players = ("solo",)
        initial = state(0, 0)

        def node(self, at):
            if at.step == 4:
                return pysolve.End([at.note if counts else 7])
            picks = (0, 1) if at.step < 2 else (0,)
            return pysolve.Turn(0, {k: state(at.step + 1, at.note + k) for k in picks})

    return pysolve.load(Game)


def test_equality_that_forgets_a_score_which_only_the_end_reads():
    with pytest.raises(pysolve.RuleError, match="equal states have different futures"):
        scoring(counts=True).solve()


def test_equality_may_forget_what_the_rules_never_read():
    assert scoring(counts=False).solve().values == {"solo": 7}
