"""How requests reach prolog/bridge/server.pl: through pyswip, through plain `swipl`, or in this process."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from pysolve.bridge.codec import read_message
from pysolve.bridge.installation import Installation, find_prolog, prolog_environment
from pysolve.host.child import Child
from pysolve.host.launch import CHANNEL, UTF8_LOCALE, WINDOWS, Launch, import_path, python_command
from pysolve.model.errors import EngineError
from pysolve.model.files import bundled
from pysolve.model.limits import budget

_SERVE = f"bridge_server:serve{CHANNEL}"
_HINT = "try again; `pysolve doctor` checks the installation, and PYSOLVE_DEBUG=1 shows Prolog's messages"


class Transport(Protocol):
    """One Prolog, which has loaded the server."""

    name: str

    @property
    def pid(self) -> int | None: ...

    @property
    def alive(self) -> bool: ...

    def ask(self, request: str, progress: Callable[[Any], None]) -> tuple[str, Any]:
        """The kind of reply and its content. Meanwhile `progress` hears each report of progress."""

    def stop(self) -> None: ...


class PipeTransport(Child):
    def __init__(self, name: str, launch: Launch) -> None:
        super().__init__(launch, "the Prolog worker", _HINT)
        self.name = name

    def ask(self, request: str, progress: Callable[[Any], None]) -> tuple[str, Any]:
        limits = budget()
        self.send(request.encode(), limits)
        while True:
            kind, reply = read_message(self.receive(limits))
            if kind != "progress":
                return kind, reply
            progress(reply)


def swipl_command(program: Path) -> list[str]:
    """Plain `swipl`, serving requests once it has loaded this program."""
    flags = ["-q", "-f", "none", "--no-packs", "--no-signals", "--no-tty", "-t", "halt"]
    return [find_prolog().executable, *flags, "-g", _SERVE, str(program)]


def _pyswip(prolog: Installation) -> Transport:
    if WINDOWS or prolog.library is None:
        raise EngineError(f"pyswip cannot embed {prolog.executable}", hint="unset PYSOLVE_TRANSPORT")
    found = {"SWI_HOME_DIR": prolog.home, "LIBSWIPL_PATH": prolog.library, "PYTHONPATH": import_path()}
    command = python_command("pysolve.bridge.worker_main", str(_server()), _SERVE)
    return PipeTransport(
        "pyswip", Launch(command, _environment() | found, ends_itself=True, large_stack=True)
    )


def _swipl(_: Installation) -> Transport:
    return PipeTransport("swipl", Launch(swipl_command(_server()), _environment(), large_stack=True))


# In order of preference.
TRANSPORTS: dict[str, Callable[[Installation], Transport]] = {"pyswip": _pyswip, "swipl": _swipl}
_working: dict[Installation, str] = {}
# A host that starts no process, such as a browser, puts its own Prolog here.
embedded: Callable[[], Transport] | None = None


def require_prolog() -> None:
    """Raises EngineError if there is none to connect to."""
    if embedded is None:
        find_prolog()


def connect() -> Transport:
    """A new Prolog, by the transport that PYSOLVE_TRANSPORT names, or else by the first that answers."""
    if embedded:
        return embedded()
    prolog = find_prolog()
    if chosen := os.environ.get("PYSOLVE_TRANSPORT"):
        if chosen not in TRANSPORTS:
            raise EngineError(f"PYSOLVE_TRANSPORT is {chosen}", hint=f"set it to {' or '.join(TRANSPORTS)}")
        return TRANSPORTS[chosen](prolog)
    if prolog in _working:
        return TRANSPORTS[_working[prolog]](prolog)
    for name, start in TRANSPORTS.items():
        try:
            transport = _greeted(start(prolog))
        except EngineError as error:
            failure = error
        else:
            _working[prolog] = name
            return transport
    raise failure


def _greeted(transport: Transport) -> Transport:
    try:
        if transport.ask(f"request(server,greet,[],{2**30}).", lambda _: None)[0] != "ok":
            raise EngineError("SWI-Prolog cannot run pysolve's server", hint=_HINT)
    except BaseException:
        transport.stop()
        raise
    return transport


def _server() -> Path:
    return bundled("prolog") / "bridge" / "server.pl"


def _environment() -> dict[str, str]:
    # A folder that holds no init.pl and no packs of the user's.
    homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(_server().parent))
    return prolog_environment() | UTF8_LOCALE | homes
