"""Tablebases, in units of the time that the native search takes on Connect Four 7x5.

    python -m benchmarks.tablebases [--unit-from PYTHON] [NAME...]

`--unit-from` is the interpreter of another installation, which sets the unit and is timed on the L game.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import run, table

GAMES = Path(__file__).parent / "games"
# The published value and distance for the first player, and for Dobutsu shogi, Tanaka's counts (2009).
EXPECTED = {
    "gobblers": {"outcome": "win", "distance": 13},
    "teeko": {"outcome": "draw"},
    "dobutsu": {
        "outcome": "loss",
        "distance": 77,
        "stored": 246_803_167,
        "won": 196_773_087,
        "lost": 47_347_380,
    },
}
OPEN = """import sys, time, pysolve
game, started = pysolve.load(sys.argv[1]), time.perf_counter()
pysolve.load_tablebase(sys.argv[2]).move(game)
print(time.perf_counter() - started)"""


def timed(python, *words):
    started = time.perf_counter()
    done = run([python, *["-I"] * (python != sys.executable), "-m", "pysolve", *map(str, words), "--json"])
    return done, time.perf_counter() - started, json.loads(done.output)


def tablebase(name, unit):
    with tempfile.TemporaryDirectory() as folder:
        game, path = GAMES / f"{name}.game", Path(folder, "saved.tb")
        done, seconds, answer = timed(sys.executable, "tablebase", game, "-o", path, "--memory", "16G")
        assert answer | EXPECTED[name] == answer, answer
        opening = float(run([sys.executable, "-c", OPEN, game, path]).output)
        _, checking, verdict = timed(sys.executable, "verify", game, path, "--memory", "16G")
        assert verdict["ok"]
        units = [f"{each / unit:.2f}" for each in (seconds, done.seconds, checking, opening)]
        return [
            name,
            f"{answer['stored']:,}",
            *units,
            f"{done.peak_mib:,.0f}",
            f"{path.stat().st_size / 2**20:,.1f}",
        ]


def main():
    parser, names = argparse.ArgumentParser(description=__doc__), [*EXPECTED, "lgame"]
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)} (default: all)")
    parser.add_argument("--unit-from", default=sys.executable, metavar="PYTHON")
    args = parser.parse_args()
    if unknown := set(args.names) - set(names):
        parser.error(f"there is no benchmark {unknown.pop()}")
    chosen = args.names or names
    unit = timed(args.unit_from, "solve", "connect_four", "-p", "W=7", "-p", "H=5", "--engine", "native")[
        0
    ].seconds
    print(f"one unit is {unit:.2f} s\n")
    head = ["Game", "Positions", "Made", "Processor", "Verified", "Opened", "Peak MiB", "File MiB"]
    table(head, *(tablebase(name, unit) for name in chosen if name in EXPECTED))
    if "lgame" in chosen:
        ours, theirs = (
            timed(each, "solve", GAMES / "lgame.game")[1] for each in (sys.executable, args.unit_from)
        )
        print(
            f"The L game in the default engine takes {ours / theirs:.2f} times the other installation's time"
        )


if __name__ == "__main__":
    main()
