"""A real Dask scheduler and worker processes, on loopback."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass

from command_line import ROOT
from small_tasks import wait_until

# The command-line scheduler and worker always serve HTTP, so that too is held to loopback.
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@dataclass
class Cluster:
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@contextmanager
def dask_cluster(folder, workers=2):
    """The processes run in `folder`, where they find none of the test's files."""
    from distributed import Client

    environment = os.environ | {"PYTHONPATH": f"{ROOT}{os.pathsep}{ROOT / 'tests'}", "TMPDIR": str(folder)}
    started = []

    def start(program, *words):
        command = [sys.executable, "-m", f"distributed.cli.{program}", *LOOPBACK, *words]
        started.append(subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL))

    contact = folder / "scheduler.json"
    try:
        start("dask_scheduler", "--port", "0", "--scheduler-file", contact)
        wait_until(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"), 90)
        address = json.loads(contact.read_text())["address"]
        for _ in range(workers):
            start("dask_worker", address, "--no-nanny", "--nthreads", "1")
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=90)
        yield Cluster(address, started[0], started[1:])
    finally:
        for process in started:
            process.kill()
            process.wait()
