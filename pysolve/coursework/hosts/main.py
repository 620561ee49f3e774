"""Answers the grader's requests for one submission. This process never holds an expected answer."""

import sys
from importlib import import_module

from pysolve.coursework.hosts.channel import receive, send
from pysolve.coursework.hosts.loading import Unusable
from pysolve.host.inside import end_on_flood


def main() -> None:
    end_on_flood()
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
