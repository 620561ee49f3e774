"""Reading and writing .efg and .nfg files."""

from fractions import Fraction

import pyspiel
import pytest
from command_line import ask, refusal, run
from hidden_games import RandomStages, as_efg, random_tree
from open_spiel.python.algorithms import expected_game_score
from open_spiel.python.policy import UniformRandomPolicy

import pysolve

EFG = 'EFG 2 R "" { "A" "B" }\n'
NFG = 'NFG 1 R "" { "A" "B" } '
QUIRKS = r"""EFG 2 D "a \"title\"" { "A" "A" } "a comment
on two lines"
p "root" 1 7 "" { "go" "go" "" "say \"hi\"" } 1 "toll" { -.5, +1/2 }
c "" 1 "" { "x" .90 "y" 0.1 "z" 0 } 0
t "" 2 "prize" { 1e1 -10 }
t "" 0
t "" 2
c "" 1 1
t "" 2 "prize" { 10, -10 } t "" 2 t "" 0
t "" 0
t "" 3 { -10000000000000000001, 10000000000000000001 }
"""


def values(game, **keywords):
    return list(game.solve(engine="python", **keywords).values.values())


def test_the_quirks_of_real_files_and_the_prolog_core():
    with pysolve.loads(QUIRKS, "efg") as game:
        assert (game.players, str(game)) == (["A", "A (2)"], "root")
        result = game.solve(all_moves=True)
    half = Fraction(1, 2)
    assert (result.engine, result.status) == ("prolog", "exact")
    assert result.moves == {"go": 9 - half, "nth(2,go)": 9, "3": -half, "'say \"hi\"'": -(10**19) - 1 - half}


def test_rounded_probabilities_are_scaled_with_a_warning():
    game = pysolve.loads(EFG + 'c "" 1 "" { "" .333333 "" .666666 } 0 t "" 1 "" { 3 0 } t "" 0', "efg")
    assert values(game) == [1, 0] and "scaled" in game.warnings[0]


@pytest.mark.parametrize(
    "table",
    [
        "{ 3 2 } 1 2 3 4 5 6 7 8 0 0 1 2",
        '{ { "a" "b" "c" } { "" "" } } "" { { "" 1, 2 } { "" 3 4 } { "" 5 6 } { "" 7 8 } } 1 2 3 4 0 1',
    ],
)
def test_the_first_player_varies_fastest(table):
    matrix = pysolve.loads(NFG + table, "nfg").matrix()
    cells = [matrix[row, column] for column in (0, 1) for row in (0, 1, 2)]
    assert cells == [(1, 2), (3, 4), (5, 6), (7, 8), (0, 0), (1, 2)]


@pytest.mark.parametrize(
    "text, line, words",
    [
        ("", None, "empty"),
        (NFG + "{ 1 1 } 0 0", None, "this is an .nfg file"),
        ('EFG 3 R "" { "A" } t "" 0', 1, "only version 2"),
        ('EFG 2 R "" { } t "" 0', 1, "no players"),
        (EFG + 'x "" 0', 2, "'x' cannot stand here"),
        (EFG + 't "oops 0', 2, "never closed"),
        (EFG + 'p "" 3 1 "" { "a" } 0 t "" 0', 2, "from 1 to 2"),
        (EFG + 'p "" 1 1 0', 2, "has no moves"),
        (EFG + 'p "" 1 1 "" { "a" "b" } 0\nt "" 0', 2, "ends before"),
        (EFG + 't "" 0\nt "" 0', 3, "already complete"),
        (EFG + 't "" 1', 2, "no payoffs"),
        pytest.param(EFG + f't "" {"9" * 5000}', 2, "a whole number from 0 to", id="long outcome"),
        pytest.param(EFG + f'p "" 1 {"9" * 5000} "" {{ "a" }} 0 t "" 0', 2, "from 0 to", id="long set"),
        (EFG + 't "" 1 "" { 1e9999 1E-99999999 }', 2, "limit of 10,000 digits"),
        (EFG + 't "" 0 "" { 1 1 }', 2, "stands for none"),
        (EFG + 't "" 1 "" { 1,5 2 }', 2, "found 3"),
        (EFG + 't "" 1 "" { 1/0 2 }', 2, "divides by zero"),
        (EFG + 'p "" 1 1 "" { "a" } 1 "" { 1 1 }\nt "" 1 "" { 1 2 }', 3, "other payoffs"),
        (EFG + 'p "" 1 1 "" { "a" } 0\np "" 1 1 "" { "b" } 0 t "" 0', 3, "other moves on line 2"),
        (EFG + 'c "" 1 "" { "a" 0.9 } 0 t "" 0', 2, "sum to 9/10"),
        (EFG + 'c "" 1 "" { "a" 2 "b" -1 } 0 t "" 0 t "" 0', 2, "negative"),
    ],
)
def test_a_bad_efg_is_located(text, line, words):
    with pytest.raises(pysolve.InputError, match=words) as caught:
        pysolve.loads(text, "efg")
    assert caught.value.location.line == line


@pytest.mark.parametrize(
    "table, words",
    [
        ("{ 2 2 } 1 2 3", "needs 8 payoffs, but has 3"),
        ("{ 1 1 } 1 2 3", "needs 2 payoffs, but has 3"),
        ("{ 99999999999 99999999999 } 1 2", "but has 2"),
        ("{ 2 } 1 2", "each of 2 players"),
        ("{ 0 1 }", "from 1 to"),
        ('{ { "a" } { } }', "B has no strategies"),
        ('{ 1 1 } { { "" 1 2 } } 2', "from 0 to 1"),
        ('{ 1 1 } { { "" 1 } } 1', "found 1"),
    ],
)
def test_a_bad_nfg_is_located(table, words):
    with pytest.raises(pysolve.InputError, match=words) as caught:
        pysolve.loads(NFG + table, "nfg")
    assert caught.value.location.line == 1


@pytest.mark.parametrize("suffix", ["efg", "nfg"])
def test_exports_read_back_with_the_same_values(suffix, tmp_path):
    games = [pysolve.load(name) for name in ("kuhn_poker", "roads", "stag_hunt", "bluff")]
    games += [pysolve.loads(QUIRKS, "efg"), pysolve.load("grundy.game").after("split(7,1)")]
    games += [pysolve.loads(as_efg(random_tree(seed, 3), 3), "efg") for seed in range(8)]
    games += [pysolve.load(RandomStages(seed, size=2)) for seed in range(4)]
    for game in games:
        game.export(tmp_path / f"game.{suffix}")
        copy = pysolve.load(tmp_path / f"game.{suffix}")
        assert copy.players == game.players
        assert (values(copy), values(copy, pure=True)) == (values(game), values(game, pure=True))


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker"])
def test_openspiel_loads_our_poker_and_finds_it_the_same_as_its_own(name, tmp_path):
    run("export", name, "-o", tmp_path / "poker.efg")
    games = pyspiel.load_efg_game((tmp_path / "poker.efg").read_text()), pyspiel.load_game(name)
    ours, theirs = (
        expected_game_score.policy_value(game.new_initial_state(), [UniformRandomPolicy(game)] * 2)
        for game in games
    )
    assert ours == pytest.approx(theirs) and ours[0] != 0


def test_openspiel_loads_awkward_labels_and_long_decimals(tmp_path):
    awkward = QUIRKS.replace(".90", "0.99999999999").replace("0.1 ", "0.00000000001 ").replace("go", r"g\\")
    game = pysolve.loads(awkward, "efg")
    game.export(tmp_path / "awkward.efg")
    assert pyspiel.load_efg_game((tmp_path / "awkward.efg").read_text(encoding="utf-8")).num_players() == 2
    assert values(pysolve.load(tmp_path / "awkward.efg")) == values(game)


def test_information_sets_become_views_in_prolog(tmp_path):
    run("export", "bluff", "-o", tmp_path / "bluff.pl")
    assert ask("solve", tmp_path / "bluff.pl")["values"] == {"bettor": "-1/4", "caller": "1/4"}


def test_a_number_too_long_to_read_back_is_not_written(tmp_path):
    nines = "9" * 6000
    game = pysolve.loads(EFG + f'p "" 1 1 "" {{ "a" }} 1 "" {{ 1/{nines} 0 }} t "" 2 "" {{ 1 0 }}', "efg")
    with pytest.raises(pysolve.NotApplicable, match="10,000 digits"):
        game.export(tmp_path / "long.efg")
    assert not list(tmp_path.iterdir())


def test_rules_that_need_a_neighbour_are_not_copied(tmp_path):
    (tmp_path / "moves.pl").write_text("move(1, take, 0).")
    (tmp_path / "main.pl").write_text(":- include(moves).\ninitial(1).")
    assert "moves.pl" in refusal("export", tmp_path / "main.pl", "-o", tmp_path / "copy.pl")


def test_a_refused_export_leaves_files_alone(tmp_path):
    forgetful, old = tmp_path / "forgetful.efg", tmp_path / "old.pl"
    # The player sees the coin, makes a forced move, and forgets.
    told = 'p "" 1 {} "" {{ "ok" }} 0 p "" 1 3 "" {{ "h" "t" }} 0 t "" 0 t "" 0 '
    forgetful.write_text(text := EFG + 'c "" 1 "" { "h" .5 "t" .5 } 0 ' + told.format(1) + told.format(2))
    old.write_text("old")
    assert "imperfect recall" in refusal("export", forgetful, "-o", old)
    assert "would be lost" in refusal("export", forgetful, "-o", forgetful)
    assert ".efg" in refusal("export", forgetful, "-o", tmp_path / "game.txt")
    assert "cycle" in refusal("export", "pig.game", "-o", forgetful)
    assert (old.read_text(), forgetful.read_text(), len(list(tmp_path.iterdir()))) == ("old", text, 2)
