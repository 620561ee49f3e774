"""What a child process is started with."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

WINDOWS = sys.platform == "win32"
UTF8_LOCALE = {"LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"}
# The descriptors on which a child reads requests and writes replies. Windows hands on only the standard
# ones. Elsewhere they are moved aside, so that nothing the child reads or prints can touch them.
CHANNEL = (0, 1) if WINDOWS else (3, 4)
LIFELINE = "PYSOLVE_LIFELINE"


@dataclass(frozen=True)
class Confinement:
    """`folder` lies in a temporary folder that is this process's alone, and that goes with it.

    What the process prints goes to a file there, where the limit on file size catches a flood.
    """

    folder: Path
    processor_seconds: int
    address_space: int
    file_size: int


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    environment: Mapping[str, str]
    # It calls `inside.end_with_parent`. Any other child is watched by a second process.
    ends_itself: bool = False
    large_stack: bool = False
    confinement: Confinement | None = None


def python_command(module: str, *arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", module, *arguments]


def import_path() -> str:
    """A PYTHONPATH under which a child finds the same packages, whatever its folder."""
    return os.pathsep.join([*filter(os.path.isabs, sys.path), str(Path(__file__).absolute().parents[2])])
