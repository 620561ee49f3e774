"""Choosing between pyswip and plain swipl. test_processes.py holds both to the same behaviour."""

import subprocess
import sys
from dataclasses import replace

import psutil
import pytest
from command_line import ask, refusal

import pysolve
from pysolve.bridge import transport
from pysolve.bridge.installation import find_prolog
from pysolve.model.files import bundled


def embedded():
    with pysolve.load("grundy.pl") as game:
        assert game.solve().outcome == "loss"
        worker = psutil.Process(game.query("current_prolog_flag(pid, P)")[0]["P"])
        return "pysolve.bridge.worker_main" in worker.cmdline()


@pytest.mark.parametrize(("chosen", "name"), [("", "pyswip"), ("pyswip", "pyswip"), ("swipl", "swipl")])
def test_the_variable_chooses(chosen, name, monkeypatch):
    monkeypatch.setenv("PYSOLVE_TRANSPORT", chosen)
    assert embedded() == (name == "pyswip")


def test_doctor_names_the_transport(monkeypatch):
    monkeypatch.setenv("PYSOLVE_TRANSPORT", "swipl")
    assert {"name": "Prolog transport", "ok": True, "detail": "swipl"} in ask("doctor")["findings"]


@pytest.mark.parametrize("library", [None, __file__], ids=["no library", "one that does not load"])
def test_plain_swipl_stands_in(library, monkeypatch):
    monkeypatch.delenv("PYSOLVE_TRANSPORT", raising=False)
    monkeypatch.setattr(transport, "find_prolog", lambda: replace(find_prolog(), library=library))
    assert not embedded()
    monkeypatch.setenv("PYSOLVE_TRANSPORT", "pyswip")
    with pytest.raises(pysolve.EngineError):
        embedded()


def test_an_unknown_transport(monkeypatch):
    monkeypatch.setenv("PYSOLVE_TRANSPORT", "janus")
    assert "pyswip or swipl" in refusal("solve", "grundy.pl")


def test_over_the_standard_streams_rules_cannot_print_into_replies():
    """This is how Windows is served."""
    goal = "write(a), format(user_output, b, []), X = 'é'"
    requests = f'request(game,load,["/g.pl","initial(0). move(0,go,1). :- {goal}."],{2**30}).\n'
    requests += f"request(server,greet,[],{2**30}).\n"
    command = transport.swipl_command(bundled("prolog") / "bridge/server.pl")
    command[command.index("-g") + 1] = "bridge_server:serve(0, 1)"
    printed = subprocess.run(command, input=requests.encode(), capture_output=True, timeout=60).stdout
    assert [line[:6] for line in printed.splitlines()][:2] == [b'["ok",'] * 2


@pytest.mark.parametrize(
    ("system", "hint"), [("linux-x86_64", "conda install"), ("macosx-14.0-arm64", "PYSOLVE_SWIPL")]
)
def test_conda_is_suggested_only_where_it_has_prolog(system, hint, tmp_path, monkeypatch):
    monkeypatch.delenv("PYSOLVE_SWIPL", raising=False)
    (tmp_path / "conda").touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr("sysconfig.get_platform", lambda: system)
    assert hint in refusal("solve", "grundy.pl")
