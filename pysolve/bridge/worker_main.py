"""The worker process, and the only importer of pyswip. It runs as a script, without pysolve.

Arguments: the server's Prolog file, and the descriptors for requests, replies and the lifeline.
"""

import os
import signal
import sys
import threading


def end_with_parent(lifeline: int) -> None:
    """The parent never writes to the lifeline, so the read returns only when it has gone."""
    os.read(lifeline, 1)
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    server, requests, replies, lifeline = sys.argv[1:]
    threading.stack_size(2**18)
    threading.Thread(target=end_with_parent, args=(int(lifeline),), daemon=True).start()

    from pyswip import Prolog

    # As character codes, a path needs no quoting.
    load = f"atom_codes(File, {[ord(character) for character in server]}), use_module(File, [])"
    list(Prolog.query(f"\\+ \\+ ({load}), bridge_server:serve({requests}, {replies})"))
    os._exit(0)


if __name__ == "__main__":
    main()
