"""Positions a second in GDL, searched in Prolog and natively:  python -m benchmarks.gdl_native FILE.kif ...

Each figure is from a whole command on one thread, so loading and compiling count against it.
"""

import argparse
import json
import resource
import subprocess
from pathlib import Path

from benchmarks.timing import PYTHON, table


def search(path: Path, engine: str, seconds: float) -> tuple[int, float]:
    """The positions entered, and the CPU seconds."""
    command = [*PYTHON, "pysolve", "solve", str(path), "--engine", engine, "--jobs", "1", "--json"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([*command, "--timeout", str(seconds)], stdout=subprocess.PIPE, check=False)
    return json.loads(done.stdout)["nodes"], sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="games that are too large to be solved")
    parser.add_argument("--seconds", type=float, default=30.0, help="the time limit of each command")
    args = parser.parse_args()
    rows = [("Game", "Prolog", "Native", "Ratio")]
    for path in args.files:
        runs = (search(path, engine, args.seconds) for engine in ("prolog", "native"))
        prolog, native = (nodes / seconds for nodes, seconds in runs)
        rows.append((f"`{path.name}`", f"{prolog:,.0f}", f"{native:,.0f}", f"{native / prolog:.0f}x"))
    table(*rows)


if __name__ == "__main__":
    main()
