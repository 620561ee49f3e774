"""Rules in plain Prolog: start-up, search against easyAI, and bytes for each table entry.

Run as `python -m benchmarks.plain_prolog`.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pysolve
from benchmarks.timing import best_of, peer, solve, table
from pysolve.host.machine import resident_bytes


def bytes_an_entry():
    with pysolve.load("connect_four.pl") as game:
        worker = game._session.prolog_rules().worker
        before = resident_bytes(worker.pid)
        assert game.solve().outcome == "draw"
        return (resident_bytes(worker.pid) - before) / worker.call("solve", "table_size")


def from_the_left():
    text = (Path(__file__).parents[1] / "examples" / "connect_four.pl").read_text(encoding="utf-8")
    assert "[3, 2, 4, 1, 5]" in text
    with TemporaryDirectory() as folder:
        path = Path(folder, "left.pl")
        path.write_text(text.replace("[3, 2, 4, 1, 5]", "[1, 2, 3, 4, 5]"), encoding="utf-8")
        return solve(str(path), {}, "prolog", 1)[0]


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
        row("The same, with columns listed from the left", from_the_left(), easy),
        ("Bytes for each table entry", f"{bytes_an_entry():.0f}", "", ""),
    )


if __name__ == "__main__":
    main()
