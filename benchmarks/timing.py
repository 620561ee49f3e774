"""Whole commands, measured in CPU seconds with all the processes that they start."""

import compileall
import json
import os
import resource
import signal
import subprocess
import sys
from dataclasses import dataclass

import pysolve

PYTHON = [sys.executable, "-m"]
# As an installer does, so that no run is charged for compiling Python source.
compileall.compile_dir(pysolve.__path__[0], quiet=1)


@dataclass
class Run:
    seconds: float
    # Of the largest process.
    peak_mib: float
    # None if it was stopped at the limit.
    output: str | None


def run(command, limit=None):
    def restrict():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (limit, limit + 5))

    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=limit and restrict) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, -signal.SIGXCPU):
        raise subprocess.CalledProcessError(child.returncode, command)
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(usage.ru_utime + usage.ru_stime, peak, None if child.returncode else output)


def best_of(times, command):
    return min((run(command) for _ in range(times)), key=lambda each: each.seconds)


def solve(game, params, engine, times=3):
    """The best run of `pysolve solve`, and its answer."""
    settings = [word for name, value in params.items() for word in ("-p", f"{name}={value}")]
    best = best_of(times, [*PYTHON, "pysolve", "solve", game, *settings, "--engine", engine, "--json"])
    return best, json.loads(best.output)


def peer(module, game, params, limit=None):
    return run([*PYTHON, f"benchmarks.peers.{module}", game, *map(str, params.values())], limit)


def table(*rows):
    head, *body = ("| " + " | ".join(row) + " |" for row in rows)
    print(head, "|" + "---|" * len(rows[0]), *body, "", sep="\n", flush=True)
