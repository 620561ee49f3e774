"""Finding SWI-Prolog."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pysolve.model.errors import EngineError

OLDEST_VERSION = (9, 0, 4)
_INSTALLERS = {
    "apt-get": "sudo apt-get install swi-prolog-nox",
    "brew": "brew install swi-prolog",
    "dnf": "sudo dnf install pl",
    "pacman": "sudo pacman -S swi-prolog",
    "conda": "conda install -c conda-forge swi-prolog",
    "winget": "winget install SWI-Prolog.SWI-Prolog",
}


@dataclass(frozen=True)
class Installation:
    executable: str
    version: tuple[int, int, int]
    home: str
    library: str


def find_prolog() -> Installation:
    """The `swipl` named by PYSOLVE_SWIPL, or the one beside Python, or the one on the PATH."""
    if chosen := os.environ.get("PYSOLVE_SWIPL"):
        executable = shutil.which(chosen)
        if executable is None:
            raise EngineError(
                f"PYSOLVE_SWIPL is {chosen}, which is not a program", hint="set it to swipl's path"
            )
    else:
        executable = shutil.which("swipl", path=Path(sys.prefix, "bin")) or shutil.which("swipl")
    if executable is None:
        raise EngineError("SWI-Prolog is not installed", hint=_install_hint())
    return _inspect(executable)


def prolog_environment() -> dict[str, str]:
    """Ours, without the settings that would point Prolog at another installation."""
    return {name: value for name, value in os.environ.items() if name not in ("SWI_HOME_DIR", "SWIPL")}


@cache
def _inspect(executable: str) -> Installation:
    try:
        printed = subprocess.run(
            [executable, "--dump-runtime-variables"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=prolog_environment(),
            timeout=30,
            check=False,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        printed = b""
    variables = dict(re.findall(r'^(\w+)="(.*)";$', os.fsdecode(printed), re.MULTILINE))
    if not variables.get("PLVERSION", "").isdigit():
        raise EngineError(f"{executable} does not answer as SWI-Prolog does", hint=_install_hint())
    number = int(variables["PLVERSION"])
    version = (number // 10000, number // 100 % 100, number % 100)
    if version < OLDEST_VERSION:
        found, needed = (".".join(map(str, parts)) for parts in (version, OLDEST_VERSION))
        raise EngineError(f"SWI-Prolog {found} is too old", hint=f"install {needed} or later")
    return Installation(executable, version, variables["PLBASE"], _library(executable, variables))


def _library(executable: str, variables: dict[str, str]) -> str:
    named = Path(variables.get("PLLIBSWIPL", ""))
    folders = (Path(variables.get("PLLIBDIR", "")), Path(executable).resolve().parent.parent / "lib")
    for candidate in (named, *(path for folder in folders for path in sorted(folder.glob("libswipl.*")))):
        if candidate.is_file() and candidate.suffix != ".a":
            return str(candidate)
    raise EngineError(f"{executable} comes without the library libswipl", hint=_install_hint())


def _install_hint() -> str:
    commands = [command for tool, command in _INSTALLERS.items() if shutil.which(tool)]
    return f"install it with: {commands[0]}" if commands else "install it, and put swipl on the PATH"
