from functools import cache
from xml.etree import ElementTree

import pytest
from command_line import ask, refusal, run
from random_games import BruteForce, random_game

import pysolve
from pysolve.model.place import Place
from pysolve.model.rules import End, Turn
from pysolve.proof.argument import argue
from pysolve.proof.words import in_words
from pysolve.reference.exact import ExactSolver

LECTURE = "mark(1), mark(3), mark(2), mark(4), mark(5), mark(8), mark(6)"


@pytest.fixture(scope="module")
def tictactoe():
    with pysolve.load("tictactoe.pl") as game:
        yield game


def test_a_lost_position_answers_every_move():
    lines = run("explain", "grundy.pl").out.splitlines()
    assert lines[0] == "[7] is lost for first: every move has an answer."
    assert lines[1].startswith("  split(7,1) is answered by split(6,2), leaving [1,2,4], which is lost")
    assert [line.split()[0] for line in lines if "(as above)" in line] == ["split(7,2)", "split(7,3)"]


def test_depth_counts_moves():
    def height(step):
        return max((1 + height(following) for following in step["steps"]), default=0)

    for depth in (2, 4):
        answer = ask("explain", "grundy.game", "-p", "N=20", "--engine", "python", "--depth", depth)
        assert height(answer["proof"]) == depth
        assert "goes further" in answer["text"]


def test_why_not_gives_the_refutation(tictactoe):
    position = tictactoe.after(LECTURE)
    mistake = position.explain(why_not="mark(7)")
    assert (mistake.refutation, mistake.moves_to_end) == ("mark(9)", 1)
    assert "mark(7) is a mistake: it loses. mark(9) is best." in str(mistake)
    fine = position.explain(why_not="mark(9)")
    assert fine.refutation is None
    assert "Nothing is wrong with mark(9)" in str(fine)


def test_a_win_is_as_quick_as_it_can_be(tictactoe):
    @cache
    def moves_to_win(position):
        if position.payoffs:
            return 0 if position.payoffs["x"] == 1 else 99
        after = [moves_to_win(position.after(move)) for move in position.moves()]
        return 1 + (min(after) if position.to_move == "x" else max(after))

    start = tictactoe.after("mark(5), mark(2), mark(9)")
    for move in start.moves():
        explanation = start.explain(why_not=move)
        assert explanation.moves_to_end == moves_to_win(start.after(move))
        assert start.after(move, explanation.line).payoffs["x"] == 1


@pytest.mark.parametrize("chance", [False, True])
def test_every_step_is_true_and_complete(chance):
    def check(step, state, rules, values):
        assert step.value == pytest.approx(values[state], abs=1e-9)
        node = rules.node(state)
        if isinstance(node, End) or not step.steps:
            return
        results = dict(node.moves) if isinstance(node, Turn) else {m: s for m, p, s in node.outcomes if p}
        if step.kind == "one":
            assert [following.value for following in step.steps] == [pytest.approx(step.value, abs=1e-9)]
        else:
            assert [following.move for following in step.steps] == list(results)
        for following in step.steps:
            check(following, results[following.move], rules, values)

    for seed in range(60):
        rules = random_game(seed, size=6, cycles=seed % 2 == 0, chance=chance)
        argument = argue(Place.start(rules), ExactSolver(rules), 6, None)
        check(
            argument.root,
            rules.initial,
            rules,
            BruteForce(rules).values(rules.players.index(argument.player)),
        )
        assert argument.player in in_words(argument)


def test_numbers_and_chance():
    game = pysolve.loads("max[3, chance[1/2: 10, 1/2: 0]]", "tree")
    text = str(game.explain(engine="python"))
    assert "is worth 5 to max: 2 gets that much" in text
    assert "1 (1/2) leaves" in text
    assert "1 is a mistake: it gets 3. 2 is best." in str(game.explain(why_not=1, engine="python"))


def test_the_picture_keeps_text_as_text(tmp_path):
    (tmp_path / "g.pl").write_text("initial('<b>'). move('<b>', '</svg>&', done).")
    run("explain", tmp_path / "g.pl", "-o", tmp_path / "proof.svg")
    assert "'</svg>&'" in "".join(ElementTree.parse(tmp_path / "proof.svg").getroot().itertext())


def test_a_large_picture_is_folded(tictactoe, tmp_path):
    tictactoe.explain(depth=6).save(tmp_path / "proof.dot")
    drawn = (tmp_path / "proof.dot").read_text()
    assert "not drawn" in drawn
    assert 100 < drawn.count("->") < 150


@pytest.mark.parametrize(
    "words, message",
    [
        (["--depth", "0"], "depth must be"),
        (["--why-not", "split(7,5)"], "not a legal move"),
        (["--why-not", "split(7,1), split(6,1)"], "one move"),
        (["-o", "proof.bmp"], "which kind of picture"),
    ],
)
def test_bad_questions(words, message):
    assert message in refusal("explain", "grundy.game", "--engine", "python", *words)


def test_a_win_too_far_away_to_time_is_given_as_best_play(monkeypatch):
    monkeypatch.setattr("pysolve.proof.quickest.MAX_POSITIONS", 5)
    game = pysolve.load("grundy.game", params={"N": 20})
    explanation = game.explain(engine="python")
    assert "within" not in str(explanation)
    assert explanation.moves_to_end == len(explanation.line)
    assert game.after(explanation.line).payoffs == {"first": -1, "second": 1}


def test_a_wide_position_is_cut_to_a_screen_unless_a_depth_is_given():
    # Equal heaps lose, and either has 70 moves.
    with pysolve.load("nim.game", params={"HEAPS": [70, 70]}) as game:
        short, whole = game.explain(engine="python"), game.explain(engine="python", depth=1)
    counts = [
        (len(proof["steps"]), proof["omitted"]) for proof in (e.to_json()["proof"] for e in (short, whole))
    ]
    assert counts == [(60, 10), (70, 0)]
    assert "and 10 more, which --depth 1 shows" in str(short)


def test_the_best_move_is_never_among_those_left_out():
    with pysolve.loads(str(list(range(2, 80))), "tree") as game:
        steps = game.explain(engine="python").to_json()["proof"]["steps"]
    assert (len(steps), steps[-1]["value"]) == (60, "79")
