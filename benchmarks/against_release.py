"""Cycles in the default engine, native chance and `prove`, against another installation of pysolve.

Give the Python of that installation: `python -m benchmarks.against_release OTHER/.venv/bin/python`.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.timing import PYTHON, run, table

GAMES = Path(__file__).with_name("games")


def main(python):
    rows = [("Command", "This", "The other", "Ratio")]
    with tempfile.TemporaryDirectory() as folder:
        proof = ["prove", "breakthrough", "-p", "W=4", "-p", "H=5", "--engine", "native", "--memory", "8G"]
        for title, words, only_here in (
            ("`solve lgame.game`", ["solve", GAMES / "lgame.game"], []),
            (
                "`solve einstein.game`, native here",
                ["solve", GAMES / "einstein.game"],
                ["--engine", "native"],
            ),
            ("`prove` of Breakthrough 4x5, native", [*proof, "-o", Path(folder) / "proof"], []),
        ):
            this = run([*PYTHON, "pysolve", *words, *only_here]).seconds
            # -I keeps this folder's package off the other's path.
            other = run([python, "-I", "-m", "pysolve", *words]).seconds
            rows.append((title, f"{this:.1f} s", f"{other:.1f} s", f"{this / other:.2f}"))
    table(*rows)


if __name__ == "__main__":
    main(sys.argv[1])
