"""An estimate from a function or a file stands in for the rules' own."""

import pytest
from command_line import ask

import pysolve

NIM = "game g\nplayers a, b\nstate n: 0..9 = 9\nmove take(k in 1..3) if k <= n: n -= k\nstuck loses\n"
RULES = {
    "game": NIM,
    "prolog": "players([a, b]). initial(9).\nmove(N, take(K), M) :- between(1, 3, K), M is N - K, M >= 0.",
}
# For a, the best heap to leave is 7, which is worth 5.
FILES = [
    ("game", "e.py", "def estimate(s, p):\n    return (5 - abs(s['n'] - 7)) * (1 if p == 'a' else -1)\n"),
    ("game", "e.pl", "estimate(state(_, N), P, V) :- W is 5 - abs(N - 7), ( P == a -> V = W ; V is -W ).\n"),
    ("prolog", "e.py", "def estimate(n, p):\n    return (5 - abs(n - 7)) * (1 if p == 'a' else -1)\n"),
    (
        "prolog",
        "e.pl",
        "estimate(N, P, V) :- move(N, take(1), M), W is 5 - abs(M - 6), ( P == a -> V = W ; V is -W ).\n",
    ),
]


@pytest.mark.parametrize(("format", "name", "text"), FILES)
def test_a_file_guides_solve_trace_and_play(format, name, text, tmp_path):
    (file := tmp_path / name).write_text(text)
    with pysolve.loads(RULES[format], format) as game:
        for result in (game.solve(depth=1, estimate=file), game.trace(depth=1, estimate=file).result):
            assert (result.status, result.best_move, result.values["a"]) == ("estimate", "take(2)", 5)
        last = game.play("b", depth=1, estimate=file, ask=lambda _: "quit", say=lambda _: None)
        assert last == game.after("take(2)")


@pytest.mark.parametrize("command", ["solve", "trace"])
def test_the_commands_take_the_file(command, tmp_path):
    (tmp_path / "g.game").write_text(NIM)
    (tmp_path / "e.py").write_text(FILES[0][2])
    assert (
        ask(command, tmp_path / "g.game", "--depth", "1", "--estimate", tmp_path / "e.py")["best_move"]
        == "take(2)"
    )


def test_a_function_replaces_the_rules_estimate():
    game = pysolve.loads(NIM + "estimate(p) = 0\n")
    assert game.solve(depth=1, estimate=lambda s, p: s["n"] / 2 * (1 if p == "a" else -1)).values["a"] == 4
    assert game.solve(depth=1, engine="python").values["a"] == 0


@pytest.mark.parametrize(
    ("text", "keywords", "said"),
    [
        ("def estimate(s, p):\n    return s['m']", {"depth": 1}, r"(?s)e.py:2.*not one of the variables"),
        ("def estimate(s, p):\n    pass", {"depth": 1}, "None, which is not a finite number"),
        ("def estimate(s, p)", {"depth": 1}, "e.py:1"),
        ("", {"depth": 1}, "defines no estimate"),
        ("", {}, "uses no estimate"),
        ("", {"depth": 1, "engine": "prolog"}, "Python engine"),
    ],
)
def test_faults_are_named(text, keywords, said, tmp_path):
    (tmp_path / "e.py").write_text(text)
    with pytest.raises(pysolve.PysolveError, match=said):
        pysolve.loads(NIM).solve(estimate=tmp_path / "e.py", **keywords)
