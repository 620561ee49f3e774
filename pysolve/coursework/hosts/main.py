"""Answers the grader's requests for one submission. This process never holds an expected answer."""

import signal
import sys
from importlib import import_module

from pysolve.coursework.hosts.channel import receive, send
from pysolve.coursework.hosts.loading import Unusable


def main() -> None:
    # Python ignores this signal, and a flood of output would become an error that can be caught.
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    sys.setrecursionlimit(10_000)
    _, kind, *arguments = receive()
    try:
        try:
            host = import_module(f"pysolve.coursework.hosts.{kind}").Host(*arguments)
        except Unusable as reason:
            send("ok", {"error": str(reason)})
            return
        send("ok", host.description)
        while True:
            name, *arguments = receive()
            send("ok", getattr(host, name)(*arguments))
    except MemoryError:
        send("memory", None)


if __name__ == "__main__":
    main()
