"""Sums of games, against a search of whole positions. Times are CPU seconds, workers included."""

import os

import pysolve
from pysolve.model.files import bundled

GRUNDY, GRUNDY_PL, NIM = (
    (bundled("examples") / name).read_text() for name in ("grundy.game", "grundy.pl", "nim.game")
)
PARTS = "parts(Heaps, Parts) :- findall([Heap], member(Heap, Heaps), Parts).\n"


def searched_whole(rules):
    """An ending that never holds keeps the game from being recognised."""
    return rules.replace("stuck loses", "draw if false\nstuck loses")


def seconds(rules, format="game", engine="prolog", method="solve", **start):
    before = sum(os.times()[:4])
    with pysolve.loads(rules, format, **start) as game:
        assert getattr(game, method)(engine=engine).to_json()["best_move"]
    return f"{sum(os.times()[:4]) - before:.2f} s"


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    seconds(GRUNDY)  # Loads the parser.
    print("| Game | Engine | As a sum | Searched whole |\n|---|---|---|---|")
    for name, rules, params, engine in [
        ("Grundy's, 40 chips", GRUNDY, {"N": 40}, "prolog"),
        ("Grundy's, 40 chips", GRUNDY, {"N": 40}, "python"),
        ("Nim, one heap of 2,000", NIM, {"HEAPS": [2000]}, "prolog"),
    ]:
        both = (seconds(text, engine=engine, params=params) for text in (rules, searched_whole(rules)))
        row(name, engine, *both)
    for engine in ("prolog", "python"):
        row("Grundy's, 1,222 chips", engine, seconds(GRUNDY, engine=engine, params={"N": 1222}), "")
    for method in ("solve", "explain"):
        taken = seconds(GRUNDY_PL + PARTS, "prolog", method=method, state="[1222]")
        row(f"The same through `parts/2`: `{method}`", "prolog", taken, "")


if __name__ == "__main__":
    main()
