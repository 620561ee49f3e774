"""Every command, on every kind of game and in every engine, answers or says why not and what to use."""

import json
from fractions import Fraction

import pytest
from command_line import attempt

import pysolve

COUNTDOWN = (
    "game g(N = 3)\nplayers a, b\nstate n: 0..9 = N\nmove take(k in 1..2) if k <= n: n -= k\nstuck loses\n"
)
GDL = """(role a) (role b) (init start) (legal a go) (legal a stay) (legal b noop)
(<= (next gone) (does a go)) (<= (next home) (does a stay)) (<= terminal (not (true start)))
(<= (goal a 100) (true gone)) (<= (goal b 0) (true gone))
(<= (goal a 0) (true home)) (<= (goal b 100) (true home))
"""
EFG = 'EFG 2 R "" { "a" "b" }\np "" 1 1 "" { "l" "r" } 0\nt "" 1 "" { 1 -1 }\nt "" 2 "" { -1 1 }\n'
LEVESQUE = """player(a). player(b). initial_state(2, a). game_over(0, P, W) :- player(W), W \\== P.
legal_move(N, _, take, M) :- N > 0, M is N - 1.
"""
GUESS = """game guess
players p
state coin: 0..2 = 0
state said: 0..2 = 0
chance toss(c in 1..2) if coin == 0: coin := c
move say(c in 1..2): said := c
payoff(q) = (if said == coin then 1 else 0) if said > 0
view(q) = said
"""
# The file's name and text, and its values as worked out by hand.
GAMES = {
    "game": ("g.game", COUNTDOWN, "-1 1"),
    "prolog": ("g.pl", "initial(2). move(N, down, M) :- N > 0, M is N - 1.", "-1 1"),
    "tree": ("g.tree", "[[3, 12], [2, 4]]", "3 -3"),
    "efg": ("g.efg", EFG, "1 -1"),
    "nfg": ("g.nfg", 'NFG 1 R "" { "a" "b" } { 2 2 }\n1 -1 -1 1 -1 1 1 -1\n', "0 0"),
    "gdl": ("g.kif", GDL, "100 0"),
    "textbook": ("g.pl", LEVESQUE, "-1 1"),
    "chance": ("g.tree", "max[3, chance[1/2: 10, 1/2: 0]]", "5 -5"),
    "cycles": ("g.game", COUNTDOWN.replace("stuck", "move wait if n == 3: n := 3\nstuck"), "0 0"),
    "chance-in-cycles": ("g.pl", "initial(a). chance(a, h, 1/2, a). chance(a, t, 1/2, b).", "-1 1"),
    "three-players": ("g.game", COUNTDOWN.replace("a, b", "a, b, c"), "1 1 -1"),
    "hidden": ("g.game", GUESS, "1/2"),
    "simultaneous": (
        "g.pl",
        "initial(a). choice(a, _, l). choice(a, _, r). joint(a, Moves, Moves).\n"
        "ending([A, B], win(P)) :- ( A == B -> P = first ; P = second ).",
        "0 0",
    ),
    "final-start": ("g.game", COUNTDOWN.replace("N = 3", "N = 0"), "-1 1"),
}

UNSEEN = {"nfg", "hidden", "simultaneous"}
CYCLIC = {"cycles", "chance-in-cycles"}
NOT_NATIVE = set(GAMES) - {"game", "gdl", "cycles", "final-start"}
NO_PARAMETERS = set(GAMES) - {"game", "cycles", "three-players", "final-start"}
# Each command, with the kinds of game that it refuses.
ON_ANY_ENGINE = {
    "solve": set(),
    "solve --all-moves": {"hidden"},
    "prove -o proof": UNSEEN,
    "solve --quickest": UNSEEN,
    "tablebase -o saved.tb": UNSEEN,
    "explain": UNSEEN,
    "play": UNSEEN,
    "sweep -p N=3..3": NO_PARAMETERS,
}
ON_PLAIN_ENGINES = {
    "solve --algorithm retrograde": {"hidden"},
    "solve --algorithm minimax": UNSEEN | CYCLIC,
    "solve --algorithm alphabeta": UNSEEN | CYCLIC,
    "solve --algorithm maxn": UNSEEN | CYCLIC,
    "solve --algorithm clairvoyant": {"chance-in-cycles"},
    "solve --pure": set(),
    "solve --depth 1": set(GAMES),
    "trace": UNSEEN | CYCLIC,
}
WITHOUT_ENGINE = {
    "trace -o tree.svg": UNSEEN - {"hidden"} | CYCLIC,
    "check": set(),
    "count": set(),
    "count --depth 2": set(),
    "count --strategies": CYCLIC,
    "matrix": CYCLIC,
    "match greedy mcts:5 --games 2": UNSEEN,
    "query true": set(),
    "report -o report.html": set(),
    "why -o why.html": UNSEEN | {"chance", "chance-in-cycles"},
    "why --move nothing": set(),
    "why --goal true --sld": set(),
    "export -o out.pl": {"textbook"},
    "export -o out.efg": CYCLIC,
    "export -o out.nfg": CYCLIC,
}
TABLE = {
    **{
        f"{c} --engine {e}": r
        for c, r in (ON_ANY_ENGINE | ON_PLAIN_ENGINES).items()
        for e in ("prolog", "python")
    },
    **{f"{c} --engine native": r | NOT_NATIVE for c, r in ON_ANY_ENGINE.items()},
    **{f"{c} --engine native": set(GAMES) for c in ON_PLAIN_ENGINES if "pure" not in c},
    "solve --algorithm retrograde --engine native": NOT_NATIVE,
    "count --engine native": NOT_NATIVE,
    **WITHOUT_ENGINE,
}
OTHER_QUESTIONS = ("maxn", "clairvoyant", "--pure")


def surprises(kind, name, values):
    for line, refused in TABLE.items():
        command, *options = line.split()
        done = attempt(command, name, *options, "--json")
        if done.status != (2 if kind in refused else 0):
            yield f"{line}: status {done.status}: {done.err}"
        elif done.status == 2:
            if done.out or "\nhint: " not in done.err:
                yield f"{line}: no advice in: {done.err}"
        elif command == "prove":
            if not json.loads(attempt("verify", name, "proof", "--json").out)["ok"]:
                yield f"{line}: the certificate does not verify"
        elif (kind, command) == ("hidden", "trace"):
            if json.loads(done.out) != {"wrote": ["tree.svg"]}:
                yield f"{line}: printed {done.out}"
        elif command in ("solve", "trace", "tablebase") and not any(word in line for word in OTHER_QUESTIONS):
            found = [float(Fraction(value)) for value in json.loads(done.out)["values"].values()]
            if found != pytest.approx(values, abs=1e-10):
                yield f"{line}: values {found}"
        elif not isinstance(json.loads(done.out), dict):
            yield f"{line}: printed {done.out}"


@pytest.mark.parametrize("kind", GAMES)
def test_every_command_answers_or_refuses(kind, tmp_path, monkeypatch):
    name, text, values = GAMES[kind]
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(text)
    with pysolve.load(name) as game, monkeypatch.context() as patch:
        # One worker serves all the commands, which makes the table ten times quicker.
        patch.setattr("pysolve.cli.arguments.load", lambda *_, **__: game)
        patch.setattr(game, "close", lambda: None)
        found = list(surprises(kind, name, [float(Fraction(value)) for value in values.split()]))
    assert not found, "\n".join(found)
