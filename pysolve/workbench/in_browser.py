"""The static host's Python side. It runs in Pyodide, in a Web Worker beside swipl-wasm."""

from collections.abc import Callable
from typing import Any

from pysolve.bridge import transport
from pysolve.bridge.codec import read_message
from pysolve.model.errors import EngineError
from pysolve.workbench.interface import Interface, Settings

# WebAssembly's addresses have 32 bits.
_MEMORY = "1G"
# Gives a Prolog the text of a request, and hands each line that it writes to a function.
Serve = Callable[[str, Callable[[str], None]], None]


class _NoSpareProlog(BaseException):
    """Python cannot wait here for one to start, so the page starts it and asks again."""


class WasmTransport:
    name, pid = "wasm", None

    def __init__(self, serve: Serve | None) -> None:
        if not serve:
            raise _NoSpareProlog
        self._serve: Serve | None = serve

    @property
    def alive(self) -> bool:
        return self._serve is not None

    def ask(self, request: str, progress: Callable[[Any], None]) -> tuple[str, Any]:
        replies: list[tuple[str, Any]] = []
        stops: list[BaseException] = []

        def hear(line: str) -> None:
            kind, content = read_message(line.encode())
            if kind != "progress":
                replies.append((kind, content))
                return
            try:
                progress(content)
            except BaseException as stop:
                stops.append(stop)
                raise

        assert self._serve
        try:
            self._serve(request, hear)
        except Exception:
            # A limit, `halt` and a crash all unwind through WebAssembly, which leaves it unfit for use.
            self.stop()
        if stops:
            raise stops[0]
        if not replies:
            raise EngineError("Prolog stopped before it answered", hint="`pysolve open` gives it more room")
        return replies[0]

    def stop(self) -> None:
        self._serve = None


def start(spare_prolog: Callable[[], Serve | None], send: Callable[[str], object]) -> Callable[[str], bool]:
    """A function that answers a request, or gives False if that needs one more Prolog."""
    transport.embedded = lambda: WasmTransport(spare_prolog())
    interface = Interface(Settings(memory=_MEMORY, in_browser=True), send)

    def handle(request: str) -> bool:
        try:
            interface.handle(request)
        except _NoSpareProlog:
            return False
        return True

    return handle
