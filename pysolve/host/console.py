"""The command's standard streams."""

import errno
import io
import os
import sys

# The status that a shell gives a program ended by SIGPIPE.
READER_GONE = 141


def prepare_streams() -> None:
    encoding = None
    if sys.platform == "win32":
        from pysolve.host.windows import obey_escape_codes

        obey_escape_codes()
        # A file or a pipe would get the local code page, which lacks the signs that traces use.
        encoding = None if os.environ.get("PYTHONIOENCODING") else "utf-8"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def discard_output() -> None:
    """Python would try the unwritten output again as it exits, and print a second error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def reader_has_gone(error: OSError) -> bool:
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)
