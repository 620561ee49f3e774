"""One solve on a real Dask cluster."""

import pytest
from dask_cluster import dask_cluster
from small_tasks import wait_until

import pysolve
from pysolve.compiled.native import crew, splitting, tuning
from pysolve.model.errors import EngineError

pytestmark = pytest.mark.slow


def test_a_solve_outlives_a_worker_and_leaves_nothing_behind(tmp_path, monkeypatch):
    from distributed import Client

    monkeypatch.setattr(splitting, "PIECE_FUEL", 400_000)
    monkeypatch.setattr(tuning, "FIRST_DUE", 2_000_000)
    given, give = [], crew.DaskCrew.give

    def give_and_kill(self, worker, piece):
        give(self, worker, piece)
        given.append(worker)
        if len(given) == 12:
            (victim,) = (process for process in cluster.workers if process.pid == pids[worker])
            victim.kill()

    monkeypatch.setattr(crew.DaskCrew, "give", give_and_kill)
    with dask_cluster(tmp_path) as cluster, Client(cluster.address, set_as_default=False) as client:
        pids = client.run(eval, "__import__('os').getpid()", {})
        with pysolve.load("connect_four", params={"W": 6, "H": 5}) as game:
            result = game.solve(cluster=cluster.address, checkpoint=tmp_path / "saved", timeout=200)
            # Tromp's table of Connect Four boards.
            assert result.outcome == "draw" and len(result.line) == 30
            assert len(set(given)) == 2 and len(given) > 12
            kept = "len(__import__('sys').modules['pysolve.compiled.native.crew']._kept)"
            wait_until(lambda: not any(client.run(eval, kept, {}).values()), 30)
        monkeypatch.setattr(crew, "__version__", "0.0")
        with pysolve.load("connect_four") as game, pytest.raises(EngineError, match="has version"):
            game.solve(cluster=cluster.address, timeout=200)
