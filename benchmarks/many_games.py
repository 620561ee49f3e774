"""Many games in one process, of mixed formats and engines, with and without `with`.

The exit status is 1 if memory, descriptors, threads or processes grow. An argument replaces the 1,000.
"""

import gc
import sys
import threading
from contextlib import nullcontext
from typing import NamedTuple

import psutil

import pysolve

# Numbers vary from game to game, so that nothing can be served from a cache.
KINDS = [
    (lambda n: pysolve.load("grundy.game", params={"N": 5 + n % 37}), "python"),
    (lambda n: pysolve.load("kayles.pl", state=f"[{3 + n % 19}]"), "prolog"),
    (lambda n: pysolve.loads(f"[[3, {n}], [2, 4]]", "tree"), "python"),
    (lambda n: pysolve.load("nim.game", params={"HEAPS": [1 + n % 5, 1 + n % 7]}), "native"),
    (lambda n: pysolve.load("bluff.efg"), "python"),
    (lambda n: pysolve.load("mnk.game", params={"M": 2 + n % 2, "N": 2, "K": 2}), "prolog"),
    (lambda n: pysolve.load("stag_hunt.nfg"), "python"),
    (lambda n: pysolve.load("kuhn_poker.game"), "python"),
    (lambda n: pysolve.load("treblecross.kif"), "prolog"),
    (lambda n: pysolve.load("mnk.game", params={"M": 3, "N": 2 + n % 2, "K": 3}), "native"),
    (lambda n: pysolve.load(TakeAway(10 + n)), "python"),
]
ALLOWED_KIB_A_GAME = 10


class TakeAway:
    players = ("first", "second")

    def __init__(self, chips):
        self.initial = (0, chips)

    def node(self, state):
        seat, chips = state
        moves = [(n, (1 - seat, chips - n)) for n in (1, 2) if n <= chips]
        return pysolve.Turn(seat, moves) if moves else pysolve.End((2 * seat - 1, 1 - 2 * seat))


class Held(NamedTuple):
    kib: int
    descriptors: int
    threads: int
    processes: int


def held():
    gc.collect()
    me = psutil.Process()
    return Held(me.memory_info().rss // 1024, me.num_fds(), threading.active_count(), len(me.children(True)))


def solve(number):
    """The number of kinds is odd, so each is met both with and without `with`."""
    load, engine = KINDS[number % len(KINDS)]
    game = load(number)
    with game if number % 2 else nullcontext():
        assert game.solve(engine=engine).status == "exact"


def main():
    fifth = (int(sys.argv[1]) if len(sys.argv) > 1 else 1000) // 5
    print("| Games | Memory | Descriptors | Threads | Processes | Most processes at once |")
    print("|---|---|---|---|---|---|")
    samples = []
    for end in range(fifth, 5 * fifth + 1, fifth):
        most = 0
        for number in range(end - fifth, end):
            solve(number)
            most = max(most, len(psutil.Process().children()))
        samples.append(now := held())
        cells = [f"{end:,}", f"{now.kib / 1024:.1f} MiB", *now[1:], most]
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    # The first fifth loads the libraries.
    first, last = samples[0], samples[-1]
    growth = (last.kib - first.kib) / (4 * fifth)
    print(f"\nMemory grew by {growth:.1f} KiB a game after the first {fifth}.")
    more = any(after > before for before, after in zip(first[1:], last[1:], strict=True))
    return int(growth > ALLOWED_KIB_A_GAME or more)


if __name__ == "__main__":
    sys.exit(main())
