"""The figures that lectures on game playing quote, and the limits' refusals."""

import math
import random

import pytest
from command_line import EXAMPLES, ask, refusal, run

import pysolve
from pysolve.model import trace as trace_model

TEN_LEAVES = ["1.1.1.1", "1.1.2.1", "1.2.1", "1.3.1"] + [f"{n}.1.{m}.1" for n in (2, 3, 4) for m in (1, 2)]


def tree(text):
    return pysolve.loads(str(text), format="tree")


def test_the_three_game(example, engine):
    game = example("three_game.pl")
    assert game.trace(engine=engine).leaves == TEN_LEAVES
    assert len(game.trace(engine=engine, cutoff="strict").leaves) == 20
    whole = game.trace(engine=engine, algorithm="minimax")
    assert (whole.result.nodes, len(whole.leaves), whole.cuts) == (61, 24, [])


def test_each_cut_names_the_ancestor_that_caused_it(example, engine):
    trace = example("pruning.tree").trace(engine=engine)
    assert [(c["kind"], c["node"], c["ancestor"], c["bound"], c["pruned"]) for c in trace.cuts] == [
        ("beta", "1.2", "1", "5", ["1.2.2", "1.2.3"]),
        ("alpha", "2.1.1", "root", "5", ["2.1.1.2"]),
        ("alpha", "2", "root", "5", ["2.2"]),
    ]
    assert all(cut["why"] in str(trace) for cut in trace.cuts)
    assert "2 C min [5,∞] ≤ 4" in str(trace)


def test_the_first_player_stays_max_when_the_second_is_to_move(engine):
    trace = tree("min[[3, 5], [6, 9]]").trace(engine=engine)
    assert (trace.player, trace.result.value, trace.steps[-1]["value"]) == ("max", -5, "5")
    assert [(cut["kind"], cut["bound"]) for cut in trace.cuts] == [("beta", "5")]


@pytest.mark.parametrize("branching, depth", [(2, 5), (3, 4), (4, 3)])
def test_the_best_order_meets_the_formula(branching, depth):
    leaves = random.Random(depth).sample(range(1000), branching**depth)
    for _ in range(depth):
        leaves = [leaves[start : start + branching] for start in range(0, len(leaves), branching)]
    trace = tree(leaves[0]).trace(engine="python", compare=True)
    minimax, written, best, worst = trace.comparison.rows
    formula = branching ** math.ceil(depth / 2) + branching ** (depth // 2) - 1
    assert (minimax.leaves, written.leaves) == (branching**depth, len(trace.leaves))
    assert best.leaves == trace.comparison.best_case == formula <= written.leaves <= worst.leaves


def test_tictactoe_compared(example):
    rows = example("mnk.game").trace(engine="python", compare=True).to_json()["comparison"]
    assert [(row["nodes"]) for row in rows["rows"][:2]] == [549_946, 18_297]
    assert (rows["rows"][0]["leaves"], rows["best_case"]) == (255_168, None)


def test_open_lines(example, engine):
    game = example("tictactoe.pl")
    result = game.solve(engine=engine, depth=2, all_moves=True)
    assert [result.moves[f"mark({cell})"] for cell in (5, 1, 2)] == [1, -1, -2]
    assert (result.status, result.outcome, result.algorithm) == ("estimate", None, "alphabeta")
    assert game.after("mark(2), mark(5)").solve(engine=engine, depth=0).value == 4 - 6


def test_a_win_is_infinite_ends_its_siblings_and_is_not_called_exact(example, engine):
    trace = example("tictactoe.pl").after("mark(1), mark(4), mark(2), mark(7)").trace(engine=engine, depth=9)
    assert (trace.leaves, trace.result.values) == (["1"], {"x": math.inf, "o": -math.inf})
    assert (trace.result.status, trace.result.outcome, trace.cuts[0]["ancestor"]) == ("estimate", None, None)


def test_symmetric_positions_once(example, engine):
    trace = example("mnk.game").trace(engine=engine, algorithm="minimax", depth=2, symmetry=True)
    assert (len(trace.leaves), len({leaf[0] for leaf in trace.leaves})) == (12, 3)
    exact = example("mnk.game").after("mark(2,2)").solve(engine=engine, symmetry=True)
    assert (exact.status, exact.outcome, exact.assumes) == ("exact", "draw", ["symmetry"])


def test_engines_agree_on_infinite_scores(example):
    position = example("mnk.game").after("mark(1,1), mark(1,2)")
    for options in (
        {"keep": 2, "order": "best"},
        {"depth": 5, "order": "worst", "symmetry": True, "threshold": 0},
    ):
        prolog, python = (position.trace(engine=engine, **options) for engine in ("prolog", "python"))
        assert (prolog.steps, prolog.result.details) == (python.steps, python.result.details)


@pytest.mark.parametrize("limit", [{"keep": 1}, {"threshold": 0}])
def test_forward_pruning_picks_a_losing_move(example, engine, limit):
    game = example("sacrifice.tree")
    truth, guess = game.solve(engine="python", all_moves=True), game.solve(engine=engine, **limit)
    assert truth.value > 0 > truth.moves[guess.best_move]
    assert guess.status == "estimate" and "dropped" in str(guess)


def test_cuts_at_and_below_a_chance_node(example, engine):
    game = example("bounded_dice.tree")
    assert len(game.trace(engine=engine).leaves) == 7
    trace = game.trace(engine=engine, bounds=(0, 10))
    assert (trace.result.value, trace.leaves) == (6, ["1.1.1", "1.1.2", "1.2", "2.1.1"])
    assert [(cut["node"], cut["value"]) for cut in trace.cuts] == [("2.1", "1"), ("2", "11/2")]


def test_false_bounds_are_an_error_even_if_the_leaf_would_be_pruned(engine):
    with tree("[max[3, chance[1/2: 0, 1/2: 100]]]") as game, pytest.raises(pysolve.InputError) as raised:
        game.after(1).solve(engine=engine, bounds=(0, 5))
    assert "are false: a leaf is worth 100" in raised.value.message and raised.value.moves == ["1", "2", "2"]


def test_a_chance_cut_says_nothing_of_the_other_players_unread_payoffs(engine):
    with tree("players a, b a[(3, -3), chance[1/2: (0, 0), 1/2: (5, -100)]]") as game:
        assert game.solve(engine=engine, bounds=(0, 5)).values == {"a": 3, "b": -50}


def test_deepening_stops_in_time_and_prefers_the_quick_win_and_the_slow_loss(example, engine):
    game = example("tictactoe.pl")
    hurried = game.solve(engine=engine, think=1e-9)
    assert (hurried.details["depth"], hurried.best_move) == (1, "mark(5)")
    assert game.after("mark(1), mark(2), mark(5), mark(3)").solve(engine=engine, think=600).line == [
        "mark(9)"
    ]
    lost = game.after("mark(1), mark(2), mark(5)").solve(engine=engine, think=600)
    assert (lost.value, lost.best_move, lost.details["depth"]) == (-math.inf, "mark(9)", 4)


def test_a_depth_limit_makes_a_cycle_searchable(engine):
    with pysolve.loads("initial(a). move(a, b). move(b, a). estimate(_, _, 7).", format="prolog") as game:
        assert game.solve(engine=engine, depth=5).nodes == 6
        for options in ({"keep": 1}, {"bounds": (-1, 1)}):
            with pytest.raises(pysolve.NotApplicable, match="cycle"):
                game.solve(engine=engine, **options)


def test_a_fault_in_a_pruned_branch_does_not_spoil_the_trace(engine):
    rules = """initial(s). move(s, a). move(s, b). move(b, c). move(b, d). move(d, _) :- throw(oops).
    ending(a, draw). ending(c, win(second))."""
    with pysolve.loads(rules, format="prolog") as game:
        assert game.trace(engine=engine).leaves == ["1", "2.1"]


@pytest.mark.parametrize("limit", ["MAX_NODES", "MAX_DEPTH"])
def test_a_trace_past_its_size_is_refused(example, engine, monkeypatch, limit):
    monkeypatch.setattr(trace_model, limit, 3)
    with pytest.raises(pysolve.LimitReached, match=r"past the limit of 3 .* for a trace"):
        example("pruning.tree").trace(engine=engine)


def test_a_play_that_never_ends_is_shown(engine):
    rules = "initial(1). move(N, take, M) :- M is N - 2. ending(0, draw)."
    with pysolve.loads(rules, "prolog") as game, pytest.raises(pysolve.LimitReached) as caught:
        game.after("take").trace(engine=engine)
    assert list(caught.value.moves) == ["take"] * 1002 and "check its endings" in caught.value.hint


def test_a_trace_of_maxn(engine):
    text = "players a, b, c\n[[(1, 2, 0), (5, 1, 0), (3, 2, 0)], chance[1/4: (8, 0, 4), 3/4: [(0, 4, 0)]]]"
    with tree(text) as game:
        trace = game.trace(algorithm="maxn", engine=engine)
    updates = [(step["node"], step["value"]) for step in trace.steps if step["event"] == "update"]
    assert updates == [
        ("1", ["1", "2", "0"]),
        ("root", ["1", "2", "0"]),
        ("2.2", ["0", "4", "0"]),
        ("root", ["2", "3", "1"]),
    ]
    assert (trace.leaves, trace.cuts) == (["1.1", "1.2", "1.3", "2.1", "2.2.1"], [])
    assert "root a = (2,3,1) *\n├─ 1 b = (1,2,0)\n" in str(trace)
    assert "(1,2,0) from node 1.1 is the best so far for b at node 1" in trace.draw("html")
    assert "(2,3,1)" in trace.draw() and "(2,3,1)" not in trace.draw(blank=True)


def test_with_three_players_a_trace_says_who_chooses(example):
    trace = example("three_way.tree").trace(engine="python")
    assert "1 min (green)" in str(trace) and ">blue<" in trace.draw()


@pytest.mark.parametrize(
    "words, said",
    [
        ("solve two_ply.tree --depth 1", "--depth needs an estimate"),
        ("solve two_ply.tree --symmetry", "--symmetry needs a symmetry"),
        ("solve sacrifice.tree --depth 1 --algorithm retrograde", "cannot limit"),
        ("solve gamble.tree --bounds 0 10 --algorithm minimax", "never cuts"),
        ("trace two_ply.tree --algorithm retrograde", "only wins, losses and draws\nhint: `pysolve solve"),
        ("trace two_ply.tree --algorithm maxn --compare", "maxn never cuts"),
        ("trace two_ply.tree -o missing/tree.svg", "folder does not exist"),
        ("trace two_ply.tree --fold 1", "from 2 to 5,000"),
        ("trace two_ply.tree -o tree.png", ".svg"),
        ("trace two_ply.tree --blank", "add -o"),
        ("trace kuhn_poker.game", "hidden information"),
    ],
)
def test_refusals(words, said):
    assert said in refusal(*words.split(), "--engine", "python")


def test_the_command(tmp_path):
    words = ["trace", EXAMPLES / "best_order.tree", "--engine", "python", "--compare"]
    assert "= 11 leaves, with b = 3 and d = 3" in run(*words).out
    answer = ask(*words, "-o", tmp_path / "a.SVG", "-o", tmp_path / "a.dot")
    assert (answer["values"]["max"], len(answer["leaves"])) == ("15", 11)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.SVG", "a.dot"]
