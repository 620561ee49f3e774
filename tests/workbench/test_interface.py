"""The JSON interface, with no browser."""

import json
import random

import pytest
from command_line import EXAMPLES

import pysolve
from pysolve.workbench.interface import Interface, Settings

LECTURE = {"name": "t.tree", "text": "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]"}
NIM = {
    "name": "nim.pl",
    "text": "initial(5).\nmove(N, take(K), M) :- between(1, 3, K), M is N - K, M >= 0.\n",
}
# Russell and Norvig's figure, worked by hand.
WORKED = {
    "root": {"alpha": "-inf", "beta": "inf", "value": "3"},
    "1": {"alpha": "−∞", "beta": "+∞", "value": "3"},
    "2": {"alpha": "3", "beta": "inf", "value": "≤2"},
    "2.2": {"cut": True},
    "2.3": {"cut": True},
    "3": {"alpha": "3", "beta": "inf", "value": "2"},
}


def asker(**settings):
    messages = []
    interface = Interface(Settings(**settings), messages.append)

    def ask(question, rules, **details):
        interface.handle(json.dumps({"ask": question, "rules": rules, **details}))
        reply = json.loads(messages[-1])
        return reply.get("answer", reply)

    return ask


def example(name, **more):
    return {"name": name, "text": (EXAMPLES / name).read_text(encoding="utf-8"), **more}


def test_each_move_has_its_value_and_distance():
    moves = asker()("values", NIM, quickest=True)["moves"]
    assert {move: (each["label"], each["rank"]) for move, each in moves.items()} == {
        "take(1)": ("win in 3", 0),
        "take(2)": ("loss in 2", 1),
        "take(3)": ("loss in 2", 1),
    }


def test_an_expected_value_is_not_called_a_win():
    moves = asker()("values", {"name": "t.tree", "text": "max[3, chance[1/2: 10, 1/2: 0]]"})["moves"]
    assert [each["label"] for each in moves.values()] == ["3 in 1", "5"]


@pytest.mark.parametrize(
    "name, move, square", [("mnk.game", "mark(1,1)", [2, 0]), ("tictactoe.pl", "mark(6)", [1, 2])]
)
def test_a_move_names_its_square(name, move, square):
    ask = asker()
    assert {each["name"]: each["squares"] for each in ask("position", example(name))["moves"]}[move] == [
        square
    ]
    assert ask("position", example(name), after=[move])["board"]["rows"][square[0]][square[1]] == "x"


@pytest.mark.slow
@pytest.mark.parametrize("name", [each.name for each in pysolve.examples()])
def test_every_example_can_be_clicked_through(name):
    ask, played, rng = asker(), [], random.Random(1)
    while len(played) < 6 and (moves := ask("position", example(name), after=played)["moves"]):
        played.append(rng.choice(moves)["name"])
    assert played


def test_a_tablebase_answers_until_the_rules_are_edited(tmp_path):
    pysolve.load("nim.game").tablebase(tmp_path / "t", engine="python")
    ask = asker(tablebase=str(tmp_path / "t"))
    assert "tablebase" in ask("values", example("nim.game"))["work"]
    edited = ask("values", example("nim.game", params={"HEAPS": "[2, 2]"}), engine="python")
    assert "tablebase" not in edited["work"] and "first loses" in edited["summary"]


def test_a_worked_search_is_all_right():
    marked = asker()("practice", LECTURE, answers=WORKED, engine="python")
    assert marked["done"] and marked["left"] == 0 and all(mark["ok"] for mark in marked["marks"])


@pytest.mark.parametrize(
    "path, field, typed, says",
    [
        ("3.3", "cut", True, "Not justified: the window here is still [3,5]"),
        ("2.1", "cut", True, "first move"),
        ("1", "value", "12", "least"),
        ("2", "beta", "3", "hands β down"),
        ("3", "alpha", "2", "greatest"),
        ("root", "alpha", "0", "nothing known"),
        ("1", "value", "1e999999999", "Write a number"),
    ],
)
def test_each_slip_in_practice_is_named(path, field, typed, says):
    answers = WORKED | {path: WORKED.get(path, {}) | {field: typed}}
    marked = asker()("practice", LECTURE, answers=answers, engine="python")
    (wrong,) = (mark for mark in marked["marks"] if not mark["ok"])
    assert (wrong["path"], wrong["field"], marked["done"]) == (path, field, False) and says in wrong["says"]


def test_a_lucky_cut_waits_for_its_bound():
    (mark,) = asker()("practice", LECTURE, answers={"2.2": {"cut": True}}, engine="python")["marks"]
    assert not mark["ok"] and "Not justified yet" in mark["says"]


@pytest.mark.parametrize("text", ["max[3, chance[1/2: 10, 1/2: 0]]", str([[1] * 10] * 10)])
def test_practice_refuses_what_cannot_be_worked_by_hand(text):
    assert asker()("practice", {"name": "t.tree", "text": text}, engine="python")["error"]["hint"]


def test_no_request_is_a_fault_in_pysolve():
    ask, rng = asker(timeout=20), random.Random(1)
    junk = [
        None,
        True,
        -1,
        2.5,
        10**400,
        "",
        "x",
        "\0",
        "\ud800",
        [],
        [[1]],
        [None],
        {},
        {"a": 1},
        {"1": {"value": 3}},
    ]
    fields = ["after", "move", "depth", "seconds", "quickest", "answers", "algorithm", "engine"]
    for _ in range(400):
        rules, details = dict(LECTURE), {"engine": "python"}
        if rng.random() < 0.3:
            rules[rng.choice(["name", "text", "format", "params", "set", "state", "turn"])] = rng.choice(junk)
        details[rng.choice(fields)] = rng.choice(junk[1:])
        question = rng.choice(["position", "values", "explain", "why", "trace", "practice", "nothing"])
        assert "pysolve itself" not in str(ask(question, rules, **details)), (question, rules, details)
