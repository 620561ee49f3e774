"""The files are laid out as in the kernel's guides to control groups, versions 1 and 2."""

import os

import psutil
import pytest

from pysolve.host import machine
from pysolve.model import limits

V1 = "12:pids:/docker/a\n5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\n1:name=systemd:/docker/a\n0::/\n"
V1_QUOTA = {"cpu,cpuacct/cpu.cfs_quota_us": "250000\n", "cpu,cpuacct/cpu.cfs_period_us": "100000\n"}
V1_NO_LIMIT = {
    "memory/memory.limit_in_bytes": "9223372036854771712\n",
    "cpu,cpuacct/cpu.cfs_quota_us": "-1\n",
}
NESTED = {"a/memory.max": "268435456\n", "a/b/memory.max": "536870912\n", "a/b/cpu.max": "50000 100000\n"}


@pytest.mark.parametrize(
    ("groups", "files", "memory", "cores"),
    [
        ("0::/\n", {"memory.max": "536870912\n", "cpu.max": "150000 100000\n"}, 2**29, 2),
        ("0::/\n", {"memory.max": "max\n", "cpu.max": "max 100000\n"}, None, 8),
        ("0::/\n", {"memory.max": "", "cpu.max": "6400000 100000\n"}, None, 8),
        ("0::/a/b\n", NESTED, 2**28, 1),
        ("0::/c\n", NESTED, None, 8),
        (V1, {"memory/memory.limit_in_bytes": "536870912\n", **V1_QUOTA}, 2**29, 3),
        (V1, {"memory/docker/a/memory.limit_in_bytes": "268435456\n"}, 2**28, 8),
        (V1, V1_QUOTA | V1_NO_LIMIT, None, 8),
        ("nonsense", {}, None, 8),
    ],
)
def test_limits_of_a_container(groups, files, memory, cores, tmp_path, monkeypatch):
    for name, text in {"../../../proc/self/cgroup": groups, **files}.items():
        path = (tmp_path / "sys/fs/cgroup" / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    assert machine.total_memory(str(tmp_path)) == (memory or psutil.virtual_memory().total)
    assert machine.cores(str(tmp_path)) == cores


def test_the_default_is_half_of_a_small_container(monkeypatch):
    monkeypatch.setattr(limits, "total_memory", lambda: 2**29)
    with limits.limited() as budget:
        assert budget.memory == 2**28
