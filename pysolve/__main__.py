"""The entry point of `pysolve` and `python -m pysolve`."""

import sys


def start() -> int:
    # Importing takes long enough for Ctrl-C to land in it.
    try:
        from pysolve.cli.main import main
    except KeyboardInterrupt:
        return 130
    from pysolve.host.inside import leave
    from pysolve.host.watchdog import work_is_aside

    status = main()
    if work_is_aside():
        # A compilation that a limit or Ctrl-C left behind is not worth waiting for.
        sys.stdout.flush()
        leave(status)
    return status


if __name__ == "__main__":
    status = start()
    # Under -m, CPython ends by SIGINT if Ctrl-C came during an exec, as in making a dataclass, even
    # though it was caught. The next exec clears that.
    exec("")
    sys.exit(status)
