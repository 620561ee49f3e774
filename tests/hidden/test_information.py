"""Values and strategies under hidden information."""

import random
from collections import Counter
from fractions import Fraction

import pytest
from command_line import ask, refusal, run
from hidden_games import (
    as_efg,
    expected,
    full_strategies,
    matrix_value,
    random_tree,
    sets_of,
    table_against_the_rest,
)

import pysolve
from pysolve.hidden import elimination, linear_program, optimum, strategies

GUESS = """
game guess
players hider, seeker
state coin: 0..2 = 0
state found: 0..2 = 0
move hide(n in 1..2) if coin == 0: coin := n
move seek(n in 1..{last}) if coin > 0: found := n
win(p) if found > 0 and (p == seeker) == (found == coin)
view(p) = {view}
"""


@pytest.fixture(scope="module")
def kuhn():
    with pysolve.load("kuhn_poker") as game:
        yield game


def test_kuhn_poker(kuhn):
    result = kuhn.solve()
    assert (result.status, result.engine, result.outcome) == ("exact", "python", None)
    assert result.values == {"ann": Fraction(-1, 18), "bob": Fraction(1, 18)}
    assert list(kuhn.solve(pure=True).values.values()) == [Fraction(-1, 6)] * 2


def test_the_second_player_has_kuhns_one_optimal_strategy(kuhn):
    strategy, third = kuhn.strategy(), Fraction(1, 3)
    for moves, mix in [
        ("deal(king,jack), check", {"check": 2 * third, "bet": third}),
        ("deal(queen,jack), check", {"check": 2 * third, "bet": third}),
        ("deal(king,queen), bet", {"fold": 2 * third, "call": third}),
        ("deal(jack,king), bet", {"fold": 0, "call": 1}),
    ]:
        assert strategy.probabilities(kuhn.after(moves)) == mix
    rng, position = random.Random(1), kuhn.after("deal(king,jack), check")
    assert 250 < Counter(strategy.move(position, rng=rng) for _ in range(900))["bet"] < 350


def test_leduc_poker_has_the_published_value():
    result = pysolve.load("leduc_poker").solve()
    assert result.status == "exact" and round(float(result.value), 9) == -0.085606424
    assert "-0.085606424" in str(result) and "more, which --json lists" in str(result)


def test_without_exact_recovery_a_large_game_is_approximate_and_its_error_is_true(monkeypatch):
    value = pysolve.load("leduc_poker").solve().value
    monkeypatch.setattr(elimination, "_MAX_WORK", 0)
    result = pysolve.load("leduc_poker").solve()
    assert result.status == "approximate" and "gap" in result.notes[0]
    assert abs(Fraction(result.value) - value) <= result.error <= 1e-10


@pytest.mark.parametrize("players, zero_sum", [(1, False), (2, True), (2, False), (3, False)])
def test_random_trees_against_brute_force(players, zero_sum):
    for seed in range(25):
        tree = random_tree(seed, players, zero_sum)
        game = pysolve.loads(as_efg(tree, players), "efg")
        mixed, pure = game.solve(engine="python"), game.solve(engine="python", pure=True)
        assert mixed.status == pure.status == "exact"
        for seat, player in enumerate(game.players):
            table = table_against_the_rest(tree, seat)
            assert float(mixed.values[player]) == pytest.approx(matrix_value(table), abs=1e-7), seed
            assert pure.values[player] == max(map(min, table)), seed


def test_the_strategy_that_is_given_gets_the_value():
    checked = 0
    for seed in range(40):
        tree = random_tree(seed)
        result = pysolve.loads(as_efg(tree, 2), "efg").solve(engine="python")
        for seat, (player, given) in enumerate(result.details.get("strategy", {}).items()):

            def key(name, seat=seat):
                return seat, int(name.split()[-1]) - 1

            default = {found: 1 for found in sets_of(tree) if found[0] == seat}
            draws = [
                (row["probability"], {key(step["at"]): int(step["move"] == "a") for step in row["plays"]})
                for row in given
                if "plays" in row
            ] or [(1, {key(row["at"]): row["moves"]["a"] for row in given})]
            replies = full_strategies(sorted(sets_of(tree) - set(default)))
            worst = min(sum(p * expected(tree, default | own | r, seat) for p, own in draws) for r in replies)
            assert worst == result.values[player], seed
            checked += 1
    assert checked > 40


def test_small_games_are_exact_even_if_the_linear_program_fails(monkeypatch):
    monkeypatch.setattr(linear_program, "_solve_in_floats", lambda *_: None)
    assert pysolve.load("kuhn_poker").solve().value == Fraction(-1, 18)
    monkeypatch.setattr(optimum, "MAX_EXACT_SEQUENCES", 0)
    result = pysolve.load("kuhn_poker").solve()
    assert result.status == "approximate" and abs(result.value + 1 / 18) <= result.error


def test_payoffs_that_floats_cannot_tell_apart():
    big = 10**30
    tree = ("turn", (0, 0), [("turn", (1, 0), [("end", (x, -x)) for x in row]) for row in [(big, 0), (0, 1)]])
    assert pysolve.loads(as_efg(tree, 2), "efg").solve().value == Fraction(big, big + 1)


@pytest.mark.parametrize("view, values", [("0", [0, 0]), ("coin", [-1, 1])])
def test_a_player_knows_what_their_view_shows(view, values):
    result = pysolve.loads(GUESS.format(last=2, view=view)).solve()
    assert (list(result.values.values()), result.outcome) == (values, None)


def test_a_view_is_never_forgotten():
    rules = """
    players([me]). initial(start).
    chance(start, N, 1/2, shown(N)) :- member(N, [1, 2]).
    chance(shown(N), cover, 1, covered(N)).
    move(covered(N), Guess, done(N, Guess)) :- member(Guess, [1, 2]).
    ending(done(N, Guess), payoffs([Score])) :- ( N == Guess -> Score = 1 ; Score = 0 ).
    view(State, me, View) :- ( State = shown(View) -> true ; View = nothing ).
    """
    with pysolve.loads(rules, "prolog") as game:
        result = game.solve()
        assert result.value == 1 and game.strategy().move(game.after("2, cover")) == "2"
        assert result.details["strategy"]["me"][0]["at"] == "sees nothing; sees 1; sees nothing"
        for engine in ("prolog", "python"):
            openings = game.solve(algorithm="clairvoyant", engine=engine).details["openings"]
            assert [opening["move"] for opening in openings] == ["1", "2"]


def test_simultaneous_moves_under_views():
    rules = """
    players([a, b]). initial(start).
    chance(start, N, 1/2, dealt(N)) :- member(N, [1, 2]).
    choice(dealt(_), _, M) :- member(M, [1, 2]).
    joint(dealt(N), [A, B], done(N, A, B)).
    ending(done(N, A, B), payoffs([X, Y])) :- ( A == N -> X = 4 ; X = 0 ), ( B == N -> Y = 4 ; Y = 0 ).
    view(State, a, State).
    view(_, b, nothing).
    """
    with pysolve.loads(rules, "prolog") as game:
        assert game.solve().values == {"a": 4, "b": 2}
        assert game.strategy().move(game.after("2"), "a") == "2"
        assert game.matrix().shape == [4, 2]


@pytest.mark.parametrize(
    "algorithm, engine", [("auto", None), ("clairvoyant", "prolog"), ("clairvoyant", "python")]
)
def test_positions_that_look_alike_must_offer_the_same_moves(algorithm, engine):
    rules = GUESS.format(last="coin", view="0").replace("move hide", "chance hide")
    with pysolve.loads(rules) as game, pytest.raises(pysolve.RuleError, match="cannot tell") as caught:
        game.solve(algorithm=algorithm, engine=engine)
    assert caught.value.moves == ["hide(2)"] and "hide(1)" in caught.value.message


@pytest.mark.parametrize(
    "options",
    [
        *(["--algorithm", name] for name in ("minimax", "alphabeta", "maxn", "retrograde")),
        ["--depth", 1],
        ["--engine", "native"],
        ["--all-moves"],
        ["--after", "route(left)"],
        ["--after", "route(left)", "--algorithm", "clairvoyant", "--engine", "python"],
    ],
)
def test_refusals_name_the_reason(options):
    message = refusal("solve", "roads", *options)
    assert "hidden information" in message and "hint:" in message


def test_a_cycle_is_refused_by_name():
    rules = "game g\nplayers a\nstate n: 0..1 = 0\nmove flip: n := 1 - n\nstuck draws\nview(p) = 0\n"
    with pytest.raises(pysolve.NotApplicable, match="cycle") as caught:
        pysolve.loads(rules).solve()
    assert caught.value.moves == ["flip", "flip"]


def test_too_many_pure_strategies_are_refused(monkeypatch):
    monkeypatch.setattr(strategies, "MAX_STRATEGIES", 26)
    assert "27 strategies for ann" in refusal("solve", "kuhn_poker", "--pure")


def test_imperfect_recall_is_said():
    driver = ("turn", (0, 0), [("turn", (0, 0), [("end", (1,)), ("end", (4,))]), ("end", (0,))])
    result = pysolve.loads(as_efg(driver, 1), "efg").solve()
    assert (result.value, result.algorithm) == (1, "normal form") and "twice in a play" in str(result)


@pytest.mark.parametrize("engine", ["prolog", "python"])
def test_clairvoyance_takes_the_wrong_road(engine):
    answer = ask("solve", "roads", "--algorithm", "clairvoyant", "--engine", engine)
    assert (answer["status"], answer["engine"], answer["line"]) == ("estimate", engine, ["road_b"])
    assert (answer["values"], answer["true_values"]) == ({"walker": "2"}, {"walker": "1"})
    assert "the true solution takes road_a" in answer["notes"][-1]


def test_the_three_roads():
    for name, value, first in [
        ("roads_left", 2, "road_b"),
        ("roads_right", 2, "road_b"),
        ("roads.pl", 1, "road_a"),
    ]:
        with pysolve.load(name) as game:
            result = game.solve(engine="python")
            assert (result.value, result.line[0]) == (value, first)
    assert "-49" in run("matrix", "roads").out


@pytest.mark.parametrize("name", ["kuhn_poker", "bluff"])
def test_both_engines_agree_on_clairvoyance(name):
    with pysolve.load(name) as game:
        prolog, python = (game.solve(algorithm="clairvoyant", engine=e) for e in ("prolog", "python"))
    assert (prolog.values, prolog.details) == (python.values, python.details)
    assert prolog.value == (Fraction(-1, 2) if name == "bluff" else 0)
