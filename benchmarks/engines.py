"""The compiled engines against easyAI and OpenSpiel, and against a hand-written Connect Four solver.

Run as `python -m benchmarks.engines [peers] [reach] [spellings] [memory]`; the default is all four.
"""

import sys
from pathlib import Path

import pysolve
from benchmarks.timing import peer, solve, table
from pysolve.compiled.form.compiler import compile_game
from pysolve.compiled.prolog.engine import PrologEngine
from pysolve.host.machine import resident_bytes

PEER_LIMIT = 60
RACES = [
    ("connect_four", {"W": 5, "H": 5}),
    ("connect_four", {"W": 6, "H": 4}),
    ("mnk", {"M": 5, "N": 4, "K": 4}),
    ("domineering", {"W": 6, "H": 6}),
]
# Seconds of Pascal Pons's C++ solver (win, draw or loss; no book), measured separately on two shared cores.
HAND_WRITTEN = {(6, 5): 0.43, (7, 5): 5.2, (6, 6): 17}
SPELLINGS = sorted((Path(__file__).parent.parent / "tests/compiled/games").glob("four_*.game"))


def title(game, params):
    return f"{Path(game).stem} {'x'.join(map(str, params.values()))}"


def first_value(answer):
    return int(answer["values"][answer["players"][0]])


def peers():
    rows = [("Game", "easyAI", "OpenSpiel", "Default engine", "Ratio", "Native", "Ratio")]
    for game, params in RACES:
        easy = peer("easy_ai", game, params, PEER_LIMIT)
        # OpenSpiel need only run until it has lost to easyAI.
        spiel = (
            None if game == "domineering" else peer("open_spiel_search", game, params, round(easy.seconds))
        )
        better = spiel if spiel and spiel.output else easy
        row = [title(game, params)]
        row += [
            f"{'' if r.output else 'over '}{r.seconds:.0f} s" if r else "no such game" for r in (easy, spiel)
        ]
        for engine in ("prolog", "native"):
            ours, answer = solve(game, params, engine)
            assert better.output is None or int(better.output) == first_value(answer)
            ratio = f"{'' if better.output else 'over '}{better.seconds / ours.seconds:.0f}x"
            row += [f"{ours.seconds:.2f} s, {ours.peak_mib:.0f} MiB", ratio]
        rows.append(row)
    table(*rows)


def reach():
    rows = [("Game", "Value", "Positions", "Native", "Peak memory", "Hand-written", "Ratio")]
    games = [("connect_four", {"W": w, "H": h}, seconds) for (w, h), seconds in HAND_WRITTEN.items()]
    games += [("domineering", {"W": 7, "H": 7}, None), ("mnk", {"M": 5, "N": 5, "K": 4}, None)]
    for game, params, theirs in games:
        ours, answer = solve(game, params, "native", times=3 if theirs and theirs < 1 else 1)
        row = [title(game, params), str(first_value(answer)), f"{answer['nodes']:,}", f"{ours.seconds:.2f} s"]
        against = [f"{theirs} s", f"{ours.seconds / theirs:.1f}"] if theirs else ["", ""]
        rows.append([*row, f"{ours.peak_mib:.0f} MiB", *against])
    table(*rows)


def spellings():
    rows = [("Rules", "Positions", "Native")]
    for game in ["connect_four", *map(str, SPELLINGS)]:
        ours, answer = solve(game, {"W": 6, "H": 5}, "native")
        rows.append((Path(game).stem, f"{answer['nodes']:,}", f"{ours.seconds:.2f} s"))
    table(*rows)


def memory():
    rows = [("Game", "Entries", "Bytes an entry")]
    for name, params in RACES:
        with pysolve.load(name, params=params) as game:
            definition = game._session.definition
        program = compile_game(definition.typed)
        engine = PrologEngine(program, definition.source)
        engine.main.search([], whole_line=False)
        worker = engine.main.worker
        before = resident_bytes(worker.pid)
        engine.search([program.layout.key(definition.rules.initial)], whole_line=False)
        entries = worker.call("compiled", "table_size")
        rows.append(
            (title(name, params), f"{entries:,}", f"{(resident_bytes(worker.pid) - before) / entries:.0f}")
        )
        engine.close()
    table(*rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (peers, reach, spellings, memory)}
    for name in sys.argv[1:] or parts:
        parts[name]()
