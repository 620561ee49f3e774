"""Rules in plain Prolog: start-up, search against easyAI, and bytes for each table entry.

Run as `python -m benchmarks.plain_prolog`.
"""

import sys

import pysolve
from benchmarks.timing import best_of, peer, solve, table
from pysolve.host.machine import resident_bytes


def bytes_an_entry():
    with pysolve.load("connect_four.pl") as game:
        worker = game._session.prolog_rules().worker
        before = resident_bytes(worker.pid)
        assert game.solve().outcome == "draw"
        return (resident_bytes(worker.pid) - before) / worker.call("solve", "table_size")


def row(measure, ours, theirs):
    return measure, f"{ours.seconds:.2f} s", f"{theirs.seconds:.2f} s", f"{ours.seconds / theirs.seconds:.1f}"


def main():
    pyswip, (grundy, _) = (
        best_of(3, [sys.executable, "-c", "import pyswip"]),
        solve("grundy.pl", {}, "prolog"),
    )
    easy, (four, _) = (
        peer("easy_ai", "connect_four", {"W": 5, "H": 4}),
        solve("connect_four.pl", {}, "prolog", 1),
    )
    table(
        ("Measure", "pysolve", "Peer", "Ratio"),
        row("Grundy, against `import pyswip`", grundy, pyswip),
        row("Connect Four 5x4, against easyAI", four, easy),
        ("Bytes for each table entry", f"{bytes_an_entry():.0f}", "", ""),
    )


if __name__ == "__main__":
    main()
