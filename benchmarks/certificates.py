"""`verify` as certificates grow, against one bare pass over the same positions' moves."""

import tempfile
import time
from pathlib import Path

import pysolve

RULES = """
game race(N = 10)
players first, second
state left: 0..N = N
move take(n in 1..3) if n <= left: left -= n
stuck loses
"""


def cpu_seconds(work):
    def once():
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(once() for _ in range(3))


def measure(chips, path):
    with pysolve.loads(RULES, params={"N": chips}) as game:
        rows = game.prove(path, player="second", engine="python").rows
        assert game.verify(path).at_least == {"second": 1}
        verifying = cpu_seconds(lambda: game.verify(path))
        rules = game._session.rules
        # The second player leaves a multiple of 4.
        states = [(int(left % 4 != 0), left) for left in range(chips + 1)]
        asking = cpu_seconds(lambda: all(map(rules.node, states)))
    return f"| {rows:,} | {verifying:.2f} s | {verifying / rows * 1e6:.1f} µs | {verifying / asking:.1f} |"


def main():
    print("| Rows | `verify` | Per row | Ratio to listing the moves |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for chips in (12_500, 25_000, 50_000, 100_000, 200_000):
            print(measure(chips, Path(folder) / "proof"), flush=True)


if __name__ == "__main__":
    main()
