"""A cold load of the static site until tic-tac-toe is solved, against the start of Pyodide alone.

python -m benchmarks.workbench
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import pysolve

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browser import chromium, web_space

RUNS = 3
ALONE = """<p id="verdict"></p><script>
new Worker("alone.js", {type: "module"}).onmessage = () => verdict.textContent = "a draw";
</script>"""
WORKER = 'import { loadPyodide } from "./pyodide/pyodide.mjs"; await loadPyodide(); postMessage(0);'


def cold_load(address, folder):
    """Seconds, and the bytes of the files that were fetched, in a new browser."""
    with chromium() as browser:
        page, fetched = browser.new_page(), []
        page.context.on(
            "request", lambda request: fetched.append(request.url.split("/", 3)[-1] or "index.html")
        )
        started = time.perf_counter()
        page.goto(address)
        page.locator("#verdict", has_text="a draw").wait_for(timeout=300_000)
        seconds = time.perf_counter() - started
    return seconds, sum((folder / name).stat().st_size for name in fetched if (folder / name).is_file())


def main():
    for game in ("mnk.game", "tictactoe.pl"):
        with tempfile.TemporaryDirectory() as name:
            folder = pysolve.site(name, [game]).folder
            (folder / "alone.html").write_text(ALONE)
            (folder / "alone.js").write_text(WORKER)
            with web_space(folder) as address:
                runs = [
                    [cold_load(address + page, folder) for page in ("alone.html", "")] for _ in range(RUNS)
                ]
        alone, ours = (median(run[side][0] for run in runs) for side in (0, 1))
        megabytes = runs[0][1][1] / 1e6
        print(f"{game}: {ours:.1f} s against {alone:.1f} s, {ours / alone:.2f} times; {megabytes:.1f} MB")


if __name__ == "__main__":
    main()
