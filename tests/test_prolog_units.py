"""Runs the plunit tests, and loads every file of the core. Any warning fails."""

import subprocess

import pytest
from command_line import ROOT

from pysolve.bridge.installation import find_prolog


def swipl(goal, *files):
    flags = ["-f", "none", "--on-error=status", "--on-warning=status", "-g", goal, "-t", "halt"]
    command = [find_prolog().executable, *flags, *map(str, files)]
    return subprocess.run(command, input="", capture_output=True, text=True, timeout=200, cwd=ROOT)


@pytest.mark.parametrize("unit", sorted((ROOT / "tests/prolog").glob("*.plt")), ids=lambda path: path.stem)
def test_plunit(unit):
    done = swipl("run_tests", "-l", unit)
    printed = done.stdout + done.stderr
    assert done.returncode == 0 and "passed" in printed, printed
    assert "choicepoint" not in printed and "Warning" not in printed, printed


def test_the_core_loads_without_warnings_and_calls_nothing_undefined():
    files = ",".join(f"'{path.relative_to(ROOT)}'" for path in sorted((ROOT / "prolog").rglob("*.pl")))
    done = swipl(f"load_files([{files}], [imports([]), if(not_loaded)]), list_undefined")
    assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
