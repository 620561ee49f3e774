"""Values and distances in every engine, and in tablebases, against a separate brute force."""

import pytest
from command_line import ask, refusal, run
from random_graphs import KINDS, SIZE, brute_force, random_graph

import pysolve


def agrees(seed, kind, route, folder):
    text, moves, pays = random_graph(seed, kind)
    values, distances = brute_force(moves, pays)
    sign, options = 1 if kind == "alone" else -1, dict(route)
    with pysolve.loads(text) as game:
        if "tablebase" in options:
            game.tablebase(folder / "graph.tb", engine=options["tablebase"])
            assert game.verify(folder / "graph.tb").ok
            options["tablebase"] = folder / "graph.tb"
        found = game.solve(quickest=True, all_moves=True, **options)
        assert (found.value, found.distance) == (values[SIZE], distances[SIZE])
        assert found.moves == {f"enter({at})": sign * values[at] for at in range(SIZE)}
        assert list(found.distances.values()) == [
            None if distances[at] is None else distances[at] + 1 for at in range(SIZE)
        ]
        for at in (at for at in range(SIZE) if distances[at]):
            position = game.after(f"enter({at})")
            line = position.solve(quickest=True, **options).line
            assert len(line) == distances[at]
            assert position.after(line).payoffs[position.to_move] == values[at]


ROUTES = [
    {"engine": "python"},
    {"engine": "prolog"},
    {"engine": "native"},
    {"engine": "native", "algorithm": "retrograde", "jobs": 3},
    {"tablebase": "native"},
    {"tablebase": "python"},
]
routes = pytest.mark.parametrize("route", ROUTES, ids=lambda route: "-".join(map(str, route.values())))


@routes
def test_a_random_graph(route, tmp_path):
    agrees(0, "payoffs", route, tmp_path)


@pytest.mark.slow
@routes
@pytest.mark.parametrize("kind", KINDS)
def test_random_graphs(route, kind, tmp_path):
    for seed in (1, 2):
        agrees(seed, kind, route, tmp_path)


@pytest.mark.parametrize("kind", KINDS)
def test_the_deepening_search_alone(kind, tmp_path, monkeypatch):
    monkeypatch.setattr("pysolve.solvers.quickest._BYTES_A_POSITION", 2**50)
    for seed in range(4):
        agrees(seed, kind, {"engine": "python"}, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_threads_on_small_slices(kind, tmp_path, monkeypatch):
    for name in ("listing._NARROW", "analysis._NARROW", "analysis._SORTED"):
        monkeypatch.setattr(f"pysolve.compiled.native.retrograde.{name}", 4)
    monkeypatch.setattr("pysolve.tablebase.verifying._FEW_ENTRIES", 0)
    agrees(3, kind, {"tablebase": "native"}, tmp_path)


def test_no_distance_where_chance_bears():
    answer = ask("solve", "gamble", "--quickest")
    assert answer["distance"] is None and "chance" in answer["notes"][0]
    assert "--quickest" in refusal("solve", "sacrifice", "--quickest", "--depth", 1)


def test_explain_gives_only_a_length_that_is_proved():
    assert "2 moves" not in run("explain", "two_ply").out
    assert "play ends in 2 moves" in run("explain", "two_ply", "--quickest").out.lower()
