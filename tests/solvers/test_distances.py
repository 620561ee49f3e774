"""Values and distances in every engine, and in tablebases, against a separate brute force."""

import random
from functools import cache

import pytest
from command_line import ask, refusal, run

import pysolve

SIZE = 24
KINDS = ["wins", "payoffs", "alone", "forward"]


def random_graph(seed, kind):
    """A .game on a random graph with extra turns, each place's (result, extra turn) moves, and payoffs."""
    rng = random.Random(f"{kind}{seed}")
    amounts = [-1, 1, 1, 0] if kind == "wins" else [-200, -2, -1, 0, 1, 2, 2, 3]
    pays = {at: rng.choice(amounts) for at in range(SIZE - 6, SIZE)}
    moves = {at: [] for at in range(SIZE)}
    for at in range(SIZE - 6):
        lowest = at + 1 if kind == "forward" else max(0, at - 3)
        targets = {
            rng.randrange(lowest, min(SIZE, at + 8)) for _ in range(rng.choice([0, 1, 2, 2, 2, 3, 3, 3]))
        }
        moves[at] = [(to, kind == "alone" or rng.random() < 0.25) for to in sorted(targets)]
    stuck = rng.choice(["wins", "loses", "draws"])
    lines = ["game graph", "players a" + ", b" * (kind != "alone"), f"state at: 0..{SIZE} = {SIZE}"]
    lines.append(f"move enter(n in 0..{SIZE - 1}) if at == {SIZE}: at := n")
    for at, own in moves.items():
        for to, again in own:
            lines.append(f"move m{at}_{to} if at == {at}:\n    at := {to}" + "\n    turn := me" * again)
    lines += [f"payoff(p) = (if p == turn then {pay} else {-pay}) if at == {at}" for at, pay in pays.items()]
    pays |= {at: {"wins": 1, "loses": -1, "draws": 0}[stuck] for at in range(SIZE - 6) if not moves[at]}
    moves[SIZE] = [(to, kind == "alone") for to in range(SIZE)]
    return "\n".join([*lines, f"stuck {stuck}\n"]), moves, pays


def brute_force(moves, pays):
    """The value is that of a game cut off, at 0, after more moves than it has positions."""

    @cache
    def cut_off(at, left):
        if at in pays or not left:
            return pays.get(at, 0)
        return max(cut_off(to, left - 1) * (1 if again else -1) for to, again in moves[at])

    values = {at: cut_off(at, 3 * SIZE) for at in moves}

    @cache
    def ends_within(at, left):
        if at in pays or not left:
            return at in pays
        keeping = [to for to, again in moves[at] if values[to] * (1 if again else -1) == values[at]]
        return (any if values[at] > 0 else all)(ends_within(to, left - 1) for to in keeping)

    lengths = range(3 * SIZE)
    return values, {
        at: next(n for n in lengths if ends_within(at, n)) if values[at] or at in pays else None
        for at in moves
    }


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
