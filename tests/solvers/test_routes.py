"""The method and best move of every bundled example. The moves are those of the first release."""

import pytest
from command_line import ask

import pysolve

PINNED = {
    "amazons.game": ("prolog search", "a1-a3/b3"),
    "best_order.tree": ("prolog search", "1"),
    "bluff.efg": ("python sequence form", None),
    "bounded_dice.tree": ("prolog search", "1"),
    "breakthrough.game": ("prolog compiled", "step(1,2,1,3)"),
    "cant_stop.game": ("python earnings", None),
    "careless.tree": ("prolog search", "1"),
    "chomp.game": ("prolog compiled", "bite(3,2)"),
    "clobber.game": ("prolog compiled", "clobber(2,2,3,2)"),
    "commons.game": ("prolog search", "fish(0)"),
    "commons.pl": ("prolog search", "fish(0)"),
    "connect_four.game": ("prolog compiled", "drop(1)"),
    "connect_four.pl": ("prolog search", "drop(3)"),
    "dobutsu.game": ("prolog search", None),
    "domineering.game": ("prolog compiled", "place(2,2)"),
    "dots_and_boxes.game": ("prolog compiled", "line(1,2)"),
    "gamble.tree": ("prolog search", "2"),
    "go.game": ("prolog search", "a1"),
    "grundy.game": ("prolog sums", "split(7,1)"),
    "grundy.pl": ("prolog search", "split(7,1)"),
    "hex.game": ("prolog compiled", "place(2,2)"),
    "kalah.game": ("prolog compiled", "sow(2)"),
    "kalah.pl": ("prolog search", "sow(2)"),
    "kayles.game": ("prolog sums", "bowl(10,1,1)"),
    "kayles.pl": ("prolog sums", "bowl(12,2,5)"),
    "kuhn_poker.game": ("python sequence form", "check"),
    "kuhn_poker_three.game": ("python normal form", "check"),
    "leduc_poker.game": ("python sequence form", None),
    "mnk.game": ("prolog compiled", "mark(2,2)"),
    "morris.game": ("prolog retrograde", "place(2,2)"),
    "nim.game": ("prolog sums", "take(3,2)"),
    "nim.pl": ("prolog search", "take(3,2)"),
    "pennies.pl": ("python matrix games", None),
    "pig.game": ("prolog retrograde", "roll"),
    "pig.pl": ("prolog retrograde", "roll"),
    "pong_hau_ki.pl": ("prolog retrograde", "slide(a,c)"),
    "pruning.tree": ("prolog search", "1"),
    "reroll.pl": ("prolog search", None),
    "reversi.game": ("prolog search", "place(1,3)"),
    "roads.game": ("python sequence form", "road_a"),
    "roads.pl": ("python sequence form", "road_a"),
    "roads_left.game": ("prolog search", "road_b"),
    "roads_right.game": ("prolog search", "road_b"),
    "sacrifice.tree": ("prolog search", "3"),
    "stag_hunt.nfg": ("python matrix games", None),
    "stay_or_gamble.pl": ("prolog retrograde", "stay"),
    "three_game.game": ("prolog compiled", "pick(1)"),
    "three_game.pl": ("prolog search", "pick(1)"),
    "three_way.tree": ("prolog search", "2"),
    "tictactoe.pl": ("prolog search", "mark(1)"),
    "treblecross.kif": ("prolog search", "cross(4)"),
    "two_ply.tree": ("prolog search", "1"),
    "won_beside_a_loop.pl": ("prolog retrograde", "107"),
    "wythoff.game": ("prolog compiled", "take(0,1)"),
}
SMALLER = {
    "amazons.game": [
        "-p",
        "W=2",
        "-p",
        "H=4",
        "--set",
        "queens[white]={(1, 1)}",
        "--set",
        "queens[black]={(2, 4)}",
    ],
    "dobutsu.game": ["--after", "b2xb3, a4-a3"],
    "breakthrough.game": ["-p", "W=2", "-p", "H=5"],
    "connect_four.game": ["-p", "W=4", "-p", "H=4"],
    "connect_four.pl": ["--after", "drop(1), drop(2), drop(3), drop(4), drop(5), drop(3), drop(3), drop(2)"],
    "kalah.game": ["-p", "PITS=3", "-p", "SEEDS=2"],
}


@pytest.mark.parametrize("name", [example.name for example in pysolve.examples()])
def test_method_and_best_move(name):
    answer = ask("solve", name, *SMALLER.get(name, ()))
    assert (answer["method"], answer["best_move"], answer["warnings"]) == (*PINNED[name], [])
