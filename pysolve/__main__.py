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
    sys.exit(start())
