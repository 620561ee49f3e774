"""Workers of a Dask cluster that are gone, silent or faulty."""

import signal

import pytest
from dask_cluster import dask_cluster
from small_tasks import square, unless_spoilt

from pysolve.api.parallel import run_tasks
from pysolve.model.errors import EngineError
from pysolve.model.limits import Watcher, limited

pytestmark = pytest.mark.slow


class Listener(Watcher):
    def __init__(self):
        self.notes = []

    def note(self, text):
        self.notes.append(text)


def squares(cluster, function=square, meanwhile=lambda: None):
    """What is noted on the way to the right answers."""
    with (
        limited(90, watcher=Listener()) as limits,
        run_tasks(function, range(6), cluster=cluster.address) as done,
    ):
        found = [next(done)]
        meanwhile()
        assert sorted([*found, *done]) == [(n, n * n) for n in range(6)]
    return "\n".join(limits.watcher.notes)


def test_the_work_moves_on_until_no_worker_is_left(tmp_path, monkeypatch):
    from distributed import Client

    with dask_cluster(tmp_path) as cluster, Client(cluster.address, set_as_default=False) as client:
        pids = client.run(eval, "__import__('os').getpid()")
        first, second = sorted(pids, key=lambda address: pids[address] != cluster.workers[0].pid)

        def on(worker, code):
            client.run(exec, f"import os, pysolve.api.cluster as ours; {code}", {}, workers=[worker])

        on(first, "os.environ['SPOILT'] = '1'")
        assert f"{first} failed at a task" in squares(cluster, unless_spoilt)

        on(first, "ours.__version__ = '0.0'")
        assert f"{first} cannot run pysolve: it has version 0.0" in squares(cluster)

        on(second, "ours.real, ours.__version__ = ours.__version__, '0.0'")
        with pytest.raises(EngineError, match="no worker") as error:
            squares(cluster)
        assert first in error.value.message and second in error.value.message
        on(second, "ours.__version__ = ours.real")

        monkeypatch.setenv("PYSOLVE_CLUSTER_WAIT", "5")
        cluster.workers[0].send_signal(signal.SIGSTOP)
        assert f"{first} has stopped answering" in squares(cluster)

        cluster.workers[0].kill()
        with pytest.raises(EngineError, match=f"{second} has left"):
            squares(cluster, meanwhile=cluster.workers[1].kill)
