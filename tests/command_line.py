"""Runs the command line in this process, which is much quicker than starting Python again."""

import contextlib
import io
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from pysolve.cli.main import main

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
# For the few tests that need a real process, such as those that send it signals.
COMMAND = [sys.executable, "-m", "pysolve"]


@dataclass
class Done:
    status: int
    out: str
    err: str


def attempt(*words, stdin=""):
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch("sys.stdin", io.StringIO(stdin)),
    ):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
    assert "a fault in pysolve itself" not in err.getvalue(), err.getvalue()
    return Done(status, out.getvalue(), err.getvalue())


def run(*words, status=0, stdin=""):
    done = attempt(*words, stdin=stdin)
    assert done.status == status, done.err or done.out
    return done


def ask(*words, **options):
    return json.loads(run(*words, "--json", **options).out)


def refusal(*words):
    return run(*words, status=2).err
