"""Positions a second in random plays of GDL games:  python -m benchmarks.gdl FILE.kif ..."""

import argparse
from pathlib import Path

import pysolve

PLAYOUTS = Path(__file__).with_name("gdl_playouts.pl")


def rate(path: Path, kind: str, seconds: float) -> float:
    """From a fresh start, so that filling the tables of static relations is counted."""
    with pysolve.load(path) as game:
        goal = "consult(File), playout_rate(Kind, Seconds, Rate)"
        return game.query(goal, File=str(PLAYOUTS), Kind=kind, Seconds=seconds)[0]["Rate"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=3.0, help="CPU seconds for each figure")
    args = parser.parse_args()
    print("| Game | One move played | Every move played |\n|---|---:|---:|")
    for path in args.files:
        rates = (f"{rate(path, kind, args.seconds):,.0f}" for kind in ("one", "every"))
        print(f"| `{path.name}` | {' | '.join(rates)} |", flush=True)


if __name__ == "__main__":
    main()
