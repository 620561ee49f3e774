"""The process in which the local host's questions run, so that any rules can be stopped.

Run as a module, this file is that process.
"""

import json
import os
import sys
import threading
from collections.abc import Callable
from dataclasses import asdict

from pysolve.host.child import Child
from pysolve.host.inside import end_with_parent, leave, open_channel
from pysolve.host.launch import Launch, import_path, python_command
from pysolve.model.errors import EngineError
from pysolve.model.limits import Budget
from pysolve.workbench.interface import Interface, Settings
from pysolve.workbench.views import fault_view

_SECONDS_BETWEEN_BEATS = 0.2


class Worker:
    """One question at a time. It starts on first use, and again after it was stopped."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._child: Child | None = None
        self._lock = threading.Lock()

    def ask(self, request: bytes, send: Callable[[bytes], None]) -> None:
        """Send each message on, and empty ones between. If `send` raises, the work stops."""
        while not self._lock.acquire(timeout=_SECONDS_BETWEEN_BEATS):
            send(b"")
        try:
            self._relay(request, send)
        except EngineError as error:
            self.stop()
            send(json.dumps({"error": fault_view(error, "")}).encode())
        except BaseException:
            self.stop()
            raise
        finally:
            self._lock.release()

    def stop(self) -> None:
        if self._child:
            self._child.stop()

    def _relay(self, request: bytes, send: Callable[[bytes], None]) -> None:
        if self._child is None or not self._child.alive:
            command = python_command(__name__, json.dumps(asdict(self._settings)))
            launch = Launch(command, os.environ | {"PYTHONPATH": import_path()}, ends_itself=True)
            self._child = Child(launch, "the workbench's worker", "try again")
        # The question keeps to its own limits.
        waiting = Budget(memory=sys.maxsize)

        def beat() -> None:
            waiting.after(_SECONDS_BETWEEN_BEATS, beat)
            send(b"")

        waiting.after(_SECONDS_BETWEEN_BEATS, beat)
        self._child.send(request.replace(b"\n", b" "), waiting)
        while (message := self._child.receive(waiting)).startswith(b'{"progress"'):
            send(message)
        send(message)


def _serve(settings: Settings) -> None:
    requests, replies = open_channel()

    def send(message: str) -> None:
        replies.write(f"{message}\n".encode())
        replies.flush()

    interface = Interface(settings, send)
    for request in requests:
        interface.handle(request)


if __name__ == "__main__":
    end_with_parent()
    _serve(Settings(**json.loads(sys.argv[1])))
    leave()
