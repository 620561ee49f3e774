"""What a child that runs Python does for itself."""

import os
import signal
import sys
import threading
from typing import BinaryIO, NoReturn

from pysolve.host.launch import CHANNEL, LIFELINE


def open_channel() -> tuple[BinaryIO, BinaryIO]:
    """Requests and replies, out of the way of what the process reads and prints."""
    requests, replies = map(os.dup, CHANNEL)
    with open(os.devnull, "r+b") as nothing:
        for descriptor in CHANNEL:
            os.dup2(nothing.fileno(), descriptor)
    return open(requests, "rb"), open(replies, "wb")


def end_with_parent() -> None:
    if sys.platform != "win32":

        def watch(lifeline: int) -> None:
            # The parent never writes to the lifeline, so the read returns only when it has gone.
            os.read(lifeline, 1)
            os.killpg(0, signal.SIGKILL)

        usual = threading.stack_size(2**18)
        threading.Thread(target=watch, args=(int(os.environ.pop(LIFELINE)),), daemon=True).start()
        threading.stack_size(usual)


def end_on_flood() -> None:
    """Python ignores this signal, and a flood of output would become an error that can be caught."""
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)


def leave(status: int = 0) -> NoReturn:
    """At once, past any handler of a user's or of pyswip's."""
    os._exit(status)
