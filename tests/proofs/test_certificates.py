import json
import random
from fractions import Fraction
from pathlib import Path

import pytest
from command_line import EXAMPLES, ask, refusal, run

import pysolve
from pysolve.model.limits import limited
from pysolve.model.source import read_source
from pysolve.proof import certificate_file

SAVED = Path(__file__).with_name("saved") / "grundy-version-1.json"
GRUNDY = (EXAMPLES / "grundy.pl").read_text()


@pytest.fixture(scope="module")
def grundy():
    with pysolve.load("grundy.pl") as game:
        yield game


def changed(tmp_path, change, original=SAVED):
    document = json.loads(original.read_text())
    change(document)
    (tmp_path / "changed").write_text(json.dumps(document))
    return tmp_path / "changed"


def winning_rows(document):
    return document["claims"][1]["rows"]


@pytest.mark.parametrize("game", ["grundy.pl", "grundy.game"])
def test_a_saved_version_1_certificate_still_verifies(game):
    answer = ask("verify", game, SAVED)
    assert (answer["ok"], answer["problems"], answer["values"]) == (True, [], {"first": "-1", "second": "1"})


@pytest.mark.parametrize(
    "game, engine, values",
    [
        ("tictactoe.pl", "prolog", ["0", "0"]),
        ("reroll.pl", "prolog", ["14/3"]),
        ("won_beside_a_loop.pl", "prolog", ["1", "-1"]),
        ("stay_or_gamble.pl", "prolog", ["0", "0"]),
        ("commons.game", "python", ["3", "3", "2"]),
        ("nim.game", "prolog", ["1", "-1"]),
    ],
)
def test_prove_then_verify(game, engine, values, tmp_path):
    run("prove", game, "--engine", engine, "-o", tmp_path / "proof")
    assert list(ask("verify", game, tmp_path / "proof")["values"].values()) == values


@pytest.mark.parametrize("engine", ["prolog", "python"])
def test_chance_inside_a_cycle(engine):
    # The first to hit wins. If each misses with probability q, the value is (1 - q) / (1 + q).
    rules = """initial(a). to_move(_, first).
    chance(a, hit, 2001/10007, won). chance(a, miss, 8006/10007, b).
    chance(b, hit, 2001/10007, lost). chance(b, miss, 8006/10007, a).
    ending(won, win(first)). ending(lost, win(second))."""
    with pysolve.loads(rules, "prolog") as game:
        found = game.verify(game.prove(engine=engine))
    low, high = found.at_least["first"], found.at_most["first"]
    assert low <= Fraction(10007 - 8006, 10007 + 8006) <= high <= low + 1e-9
    assert (found.values is None) == (low != high) == ("not the value" in str(found))


def set_row(number, place, value):
    return lambda document: winning_rows(document)[number].__setitem__(place, value)


def raise_every_bound(document):
    for row in document["claims"][0]["rows"]:
        row[0] = "0"


@pytest.mark.parametrize(
    "change, reason, moves",
    [
        (lambda d: winning_rows(d)[0][2].pop("split(7,2)"), "there is no answer to split(7,2)", []),
        (set_row(1, 2, {"split(6,3)": 4}), "split(6,3) cannot be played here", ["split(7,1)"]),
        (set_row(1, 2, {"split(6,1)": 4}), "which is another position", ["split(7,2)"]),
        (set_row(1, 2, {}), "one move must be chosen here, not 0", ["split(7,1)"]),
        (set_row(1, 2, {"split(6,2)": 99}), "row 99, which does not exist", ["split(7,1)"]),
        (set_row(1, 2, {"split(6,2)": -3}), "row -3, which does not exist", ["split(7,1)"]),
        (set_row(0, 0, "2"), "the bound is 1, which is below the bound 2", []),
        (set_row(0, 1, 0), "does not lower the rank", []),
        (raise_every_bound, "ends with a payoff of -1, which is below the bound 0", None),
        (lambda d: d["claims"][0].update(gets="at most"), "there is no answer to", []),
        (lambda d: d.update(players=["second", "first"]), "its players are second, first", []),
    ],
)
def test_a_changed_certificate_is_rejected_with_its_reason(grundy, tmp_path, change, reason, moves):
    found = grundy.verify(changed(tmp_path, change))
    assert (found.ok, found.values, found.at_least, found.at_most) == (False, None, {}, {})
    assert reason in found.problems[0].message
    assert moves in (None, found.problems[0].moves)


def claimed(tmp_path, rules, rows, gets="at least"):
    document = json.loads(SAVED.read_text()) | {"claims": [{"player": "first", "gets": gets, "rows": rows}]}
    (tmp_path / "claim").write_text(json.dumps(document))
    return pysolve.loads(rules, "prolog").verify(tmp_path / "claim")


@pytest.mark.parametrize("gets, bound", [("at least", "1"), ("at most", "-1/2")])
def test_a_closed_loop_proves_no_more_than_a_draw(tmp_path, gets, bound):
    loop = "initial(a). move(a, b). move(b, a)."
    found = claimed(tmp_path, loop, [[bound, 2, {"b": 1}], [bound, 1, {"a": 0}]], gets)
    assert "a does not lower the rank" in found.problems[0].message
    assert claimed(tmp_path, loop, [["0", 0, {"b": 1}], ["0", 0, {"a": 0}]], gets).ok


def test_an_impossible_outcome_is_no_way_out(tmp_path):
    rules = "initial(a). chance(a, stay, 1, a). chance(a, go, 0, b). ending(b, win(first))."
    assert not claimed(tmp_path, rules, [["1", 1, {"stay": 0, "go": 1}], ["1", 0, {}]]).ok
    assert "no outcome lowers" in claimed(tmp_path, rules, [["1", 1, {"stay": 0}]]).problems[0].message


@pytest.mark.parametrize(
    "change, words",
    [
        (lambda d: d.update(version=3), "has version 3, and pysolve reads versions 1 and 2"),
        (lambda d: d.update(version=True), "is not a whole number"),
        (lambda d: d.pop("format"), "not a certificate"),
        (lambda d: d.update(claims=[]), "makes no claim"),
        (lambda d: d.update(claims=[7]), '"player" is missing'),
        (lambda d: d["claims"][0].update(rows=[]), "has no rows"),
        (lambda d: d["claims"][0].update(player="third"), "not one of its players"),
        (lambda d: d["claims"][0].update(gets="about"), "must be"),
        (set_row(3, 0, "1/0"), "row 3 is not"),
        (set_row(3, 0, "nan"), "row 3 is not"),
        (set_row(3, 1, float("nan")), "row 3 is not"),
        (set_row(3, 2, {"split(3,1)": 4.0}), "row 3 is not"),
    ],
)
def test_a_malformed_certificate_is_bad_input(tmp_path, change, words):
    with pytest.raises(pysolve.InputError, match=words):
        pysolve.load_certificate(changed(tmp_path, change))


def test_a_file_cut_anywhere_is_bad_input(tmp_path):
    text = SAVED.read_text().rstrip()
    for length in range(0, len(text), 7):
        (tmp_path / "cut").write_text(text[:length])
        with pytest.raises(pysolve.InputError, match="cut short" if length > 32 else "certificate"):
            pysolve.load_certificate(tmp_path / "cut")


def test_a_certificate_saved_on_windows(grundy, tmp_path):
    (tmp_path / "proof").write_text(SAVED.read_text(), encoding="utf-16", newline="\r\n")
    assert grundy.verify(tmp_path / "proof").ok


def test_other_rules_and_other_starts_are_rejected():
    assert "it was written for grundy.pl" in run("verify", "grundy.game", "-p", "N=8", SAVED, status=1).out
    assert not pysolve.loads(GRUNDY + "stuck(wins).", "prolog").verify(SAVED).ok


def test_one_claim_is_not_reported_as_a_value(grundy):
    found = grundy.verify(grundy.prove(player="second"))
    assert (found.ok, found.values, found.at_least, found.at_most) == (
        True,
        None,
        {"second": 1},
        {"first": -1},
    )
    assert "not the value" in str(found)


def test_weak_claims_are_not_reported_as_a_value(grundy, tmp_path):
    def weaken(document):
        winning_rows(document)[0][0] = "-1"

    found = grundy.verify(changed(tmp_path, weaken))
    assert (found.ok, found.values) == (True, None)


def test_a_false_symmetry_gives_no_certificate(tmp_path):
    (tmp_path / "g.pl").write_text(GRUNDY + "canonical(Heaps, Count) :- length(Heaps, Count).\n")
    assert "symmetry" in refusal("prove", tmp_path / "g.pl", "-o", tmp_path / "proof")
    assert not (tmp_path / "proof").exists()
    assert ask("verify", tmp_path / "g.pl", SAVED)["ok"]


@pytest.mark.parametrize(
    "rules, words",
    [
        (GRUNDY + "view(_, _, nothing).", "hidden information"),
        ("initial(a). choice(a, _, go). joint(a, _, b). ending(b, draw).", "simultaneous moves"),
    ],
)
def test_unseen_moves_are_refused_by_name(rules, words):
    with pysolve.loads(rules, "prolog") as game:
        for question in (game.prove, game.explain, lambda: game.verify(SAVED)):
            with pytest.raises(pysolve.NotApplicable, match=words):
                question()


def test_bad_outputs_are_refused(grundy, tmp_path, monkeypatch):
    (tmp_path / "g.game").write_text((EXAMPLES / "grundy.game").read_text())
    assert "rules file" in refusal("prove", tmp_path / "g.game", "-o", tmp_path / "g.game")
    assert "folder does not exist" in refusal("prove", "grundy", "-o", tmp_path / "none" / "proof")
    monkeypatch.setattr(certificate_file, "MAX_BYTES", 200)
    with pytest.raises(pysolve.NotApplicable, match="size limit"):
        grundy.prove(tmp_path / "proof")
    assert not (tmp_path / "proof").exists()


def test_a_certificate_plays_as_a_saved_strategy(tmp_path):
    game = pysolve.load("morris.game")
    start = game.after("place(2,2)")
    start.prove(tmp_path / "proof", player="white", engine="python")
    saved, rng = pysolve.load_certificate(tmp_path / "proof"), random.Random(1)
    for _ in range(30):
        position = start
        while position.payoffs is None:
            own = position.to_move == "white"
            position = position.after(saved.move(position) if own else rng.choice(position.moves()))
        assert position.payoffs["white"] == 1
    reply = start.after("place(1,1)")
    astray = reply.after(next(move for move in reply.moves() if move != saved.move(reply)))
    astray = astray.after(astray.moves()[0])
    for position, words in [(game, "starts after"), (start, "no strategy for black"), (astray, "play left")]:
        with pytest.raises(pysolve.NotApplicable, match=words):
            saved.move(position)


def test_the_strongest_claim_is_the_one_played(tmp_path):
    def with_a_weak_claim_first(document):
        weak = {"player": "max", "gets": "at least", "rows": [["1", 1, {"1": 1}], ["1", 0, {}]]}
        document["claims"].insert(0, weak)

    with pysolve.loads("[1, 5]", "tree") as game:
        game.prove(tmp_path / "proof", engine="python")
        saved = pysolve.load_certificate(changed(tmp_path, with_a_weak_claim_first, tmp_path / "proof"))
        assert (game.verify(saved).at_least["max"], saved.move(game)) == (5, "2")


def test_nothing_is_verified_against_rules_whose_answers_change():
    rules = GRUNDY.replace(
        "[A, B|Rest], Heaps).", "[A, B|Rest], Heaps), \\+ seen(Heaps), assertz(seen(Heaps))."
    )
    with pytest.raises(pysolve.RuleError, match="no result can be trusted"):
        pysolve.loads(f":- dynamic seen/1.\n{rules}", "prolog").verify(SAVED)


def test_the_limits_hold_while_a_certificate_is_read():
    with limited(1e-9), pytest.raises(pysolve.LimitReached):
        certificate_file._document(read_source(SAVED))


@pytest.mark.parametrize("bound", ["-" + "7" * 100_001, "1/" + "7" * 100_001], ids=["above", "below"])
def test_the_limit_on_digits_is_named(bound, tmp_path):
    long = changed(tmp_path, lambda document: winning_rows(document).append([bound, 0, {}]))
    assert "past the limit of 100,000 digits" in refusal("verify", "grundy.game", long)
