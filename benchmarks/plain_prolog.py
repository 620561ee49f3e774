"""Rules in plain Prolog: start-up, search against easyAI, and bytes for each table entry.

Run as `python -m benchmarks.plain_prolog`. Times are wall-clock for whole commands, the best of three.
"""

import subprocess
import sys
import time

import pysolve
from pysolve.model.limits import resident_bytes

PYSOLVE = [sys.executable, "-m", "pysolve", "solve"]
EASYAI = [sys.executable, "-m", "benchmarks.plain_prolog", "easyai"]
WIDTH, HEIGHT = 5, 4


def solve_with_easyai():
    from easyAI import Negamax, TranspositionTable, TwoPlayerGame

    class ConnectFour(TwoPlayerGame):
        """Lists for the columns, as in the Prolog file, and only the last disc is tested."""

        def __init__(self):
            self.players = [None, None]
            self.current_player = 1
            self.columns = [[] for _ in range(WIDTH)]
            self.won = [False]

        def possible_moves(self):
            return [x for x in range(WIDTH) if len(self.columns[x]) < HEIGHT]

        def make_move(self, x):
            y = len(self.columns[x])
            self.columns[x].append(self.current_player)
            steps = ((1, 0), (0, 1), (1, 1), (1, -1))
            self.won.append(any(self.run(x, y, a, b) + self.run(x, y, -a, -b) >= 3 for a, b in steps))

        def run(self, x, y, dx, dy):
            x, y = x + dx, y + dy
            ours = (
                0 <= x < WIDTH and 0 <= y < len(self.columns[x]) and self.columns[x][y] == self.current_player
            )
            return 1 + self.run(x, y, dx, dy) if ours else 0

        def unmake_move(self, x):
            self.columns[x].pop()
            self.won.pop()

        def is_over(self):
            return self.won[-1] or len(self.won) > WIDTH * HEIGHT

        def scoring(self):
            return -100 if self.won[-1] else 0

        def ttentry(self):
            return tuple(map(tuple, self.columns))

    search = Negamax(WIDTH * HEIGHT, win_score=100, tt=TranspositionTable())
    search(ConnectFour())
    assert search.alpha == 0


def best_time(command):
    times = []
    for _ in range(3):
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - started)
    return min(times)


def bytes_an_entry():
    with pysolve.load("connect_four.pl") as game:
        worker = game._session.prolog_rules().worker
        before = resident_bytes(worker.pid)
        assert game.solve().outcome == "draw"
        return (resident_bytes(worker.pid) - before) / worker.call("solve", "table_size")


def main():
    pyswip, grundy = best_time([sys.executable, "-c", "import pyswip"]), best_time([*PYSOLVE, "grundy.pl"])
    peer, ours = best_time(EASYAI), best_time([*PYSOLVE, "connect_four.pl"])
    print("| Measure | pysolve | Peer | Ratio |\n|---|---|---|---|")
    print(f"| Grundy, against `import pyswip` | {grundy:.2f} s | {pyswip:.2f} s | {grundy / pyswip:.1f} |")
    print(f"| Connect Four 5x4, against easyAI | {ours:.2f} s | {peer:.2f} s | {ours / peer:.1f} |")
    print(f"| Bytes for each table entry | {bytes_an_entry():.0f} | | |")


if __name__ == "__main__":
    solve_with_easyai() if sys.argv[1:] == ["easyai"] else main()
