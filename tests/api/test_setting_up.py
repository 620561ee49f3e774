"""A program reads a position, and sets up its own."""

import random

import pytest
from command_line import EXAMPLES

import pysolve
from pysolve.model.errors import InputError, NotApplicable

ENGINES = pytest.mark.parametrize("engine", ["prolog", "python", "native"])
STARTS = {"bratko": "[e,e,e,e,e,e,e,e,e]/x", "porto": "initial_state(3)"}


def test_variables_are_python_values():
    position = pysolve.load("mnk").after("mark(1,1), mark(2,2)")
    assert position.state == {"marks": {"x": {(1, 1)}, "o": {(2, 2)}}}
    assert pysolve.load("nim", params={"HEAPS": [3, 1]}).state == {"heaps": [1, 3]}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.game")), ids=lambda path: path.stem)
def test_a_state_goes_out_and_back(path):
    position = game = pysolve.load(path)
    if game._session.rules.traits.hidden:
        with pytest.raises(NotApplicable, match="hidden information"):
            game.at(set=game.state)
        return
    chooser = random.Random(0)
    for _ in range(5):
        position = position.after(chooser.choice(position.moves())) if position.moves() else game
        assert game.at(set=position.state, turn=position.to_move) == position


@ENGINES
def test_every_engine_answers_for_the_position_that_was_set_up(engine):
    with pysolve.load("mnk") as game:
        # No play reaches this: x has had two moves, and o none.
        position = game.at(set={"marks": {"x": {(1, 1), (2, 2)}}})
        assert position.played == []
        assert position.solve(engine=engine).outcome == "win"
        assert position.at(turn="o").solve(engine=engine).outcome == "loss"
        assert position.after("mark(3,3)").played == ["mark(3,3)"]
        assert game.solve(engine=engine).outcome == "draw"


def test_a_position_that_was_set_up_is_checked_and_proved(tmp_path):
    with pysolve.load("mnk") as game:
        position = game.at(set={"marks[x]": {(1, 1), (2, 2)}, "marks[o]": {(3, 3), (1, 2)}})
        assert position.check().ok
        certificate = position.prove()
        assert position.verify(certificate).ok and not game.verify(certificate).ok
        with pytest.raises(NotApplicable, match="own start"):
            position.export(tmp_path / "g.pl")


def test_a_prolog_position_is_its_term():
    with pysolve.load("grundy.pl") as game:
        later = game.after("split(7,1)")
        assert sorted(later.state) == [1, 6]
        assert game.at(state=later.state, turn=later.to_move) == later
        # Grundy's game is lost from a heap of 4 (OEIS A036685).
        assert later.at(state=[4]).to_move == later.to_move
        assert later.at(state="[4]").solve().outcome == "loss"


@pytest.mark.parametrize("name", ["bratko", "levesque", "porto", "toronto"])
def test_a_textbook_position_goes_out_and_back(name):
    with pysolve.load(EXAMPLES.parent / "tests/outside/games" / f"{name}.pl", state=STARTS.get(name)) as game:
        later = game.after(game.moves()[0])
        assert game.at(state=later.state, turn=later.to_move) == later


def test_a_python_class_takes_a_state():
    class Countdown:
        players, initial = ("a", "b"), (3, 0)

        def node(self, state):
            left, seat = state
            return (
                pysolve.Turn(seat, [("take", (left - 1, 1 - seat))]) if left else pysolve.End((seat, -seat))
            )

    position = pysolve.load(Countdown).at(state=(2, 0))
    assert (position.state, position.solve().value) == ((2, 0), 0)


def test_a_bad_setting_is_named_and_changes_nothing():
    game = pysolve.load("mnk")
    with pytest.raises(InputError, match=r"would hold \(9, 9\)"):
        game.at(set={"marks[x]": {(9, 9)}})
    with pytest.raises(NotApplicable, match="--state does not apply"):
        game.at(state=[1])
    for _ in range(70):
        with pytest.raises(InputError, match="not known"):
            game.at(set={"marks[x]": "{nowhere}"})
    assert game.at(set={"marks": set()}) == game


def test_a_move_tells_the_squares_to_point_at():
    def touched(name, **params):
        rules = pysolve.load(name, params=params)._session.rules
        return rules.touched(rules.initial)

    assert touched("breakthrough", W=2, H=6)["step(1,2,2,3)"] == [(4, 0), (3, 1)]
    assert touched("connect_four")["drop(2)"] == [(5, 1)]
