"""The entry point of `pysolve` and `python -m pysolve`."""

import sys


def start() -> int:
    # Importing takes long enough for Ctrl-C to land in it.
    try:
        from pysolve.cli.main import main
    except KeyboardInterrupt:
        return 130
    return main()


if __name__ == "__main__":
    status = start()
    # Under -m, CPython ends by SIGINT if Ctrl-C came during an exec, as in making a dataclass, even
    # though it was caught. The next exec clears that.
    exec("")
    sys.exit(status)
