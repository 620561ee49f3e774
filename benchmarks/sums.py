"""Grundy's game as a sum, against a search of whole positions. Times are CPU seconds, workers included."""

import os

import pysolve


def cpu_seconds(chips, **options):
    before = sum(os.times()[:4])
    with pysolve.load("grundy.game", params={"N": chips}) as game:
        assert game.solve(**options).outcome == "loss"
    return sum(os.times()[:4]) - before


def main():
    print("| Engine | 26 chips, searched whole | 26 chips | 1,222 chips |\n|---|---|---|---|")
    for engine in ("prolog", "python"):
        whole = cpu_seconds(26, engine=engine, algorithm="retrograde")
        small, large = (cpu_seconds(chips, engine=engine) for chips in (26, 1222))
        print(f"| {engine} | {whole:.2f} s | {small:.2f} s | {large:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
