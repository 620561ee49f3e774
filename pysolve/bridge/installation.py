"""Finding SWI-Prolog."""

import os
import re
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pysolve.host.child import printed_by
from pysolve.model.errors import EngineError

OLDEST_VERSION = (9, 0, 4)
# Where the macOS app and the Windows installer put it.
_OFF_THE_PATH = ("/Applications/SWI-Prolog.app/Contents/MacOS", "C:/Program Files/swipl/bin")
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
    # None if there is no shared library to embed.
    library: str | None


def find_prolog() -> Installation:
    """The `swipl` named by PYSOLVE_SWIPL, or the one beside Python, on the PATH, or in a usual place."""
    if chosen := os.environ.get("PYSOLVE_SWIPL"):
        executable = shutil.which(chosen)
        if executable is None:
            raise EngineError(
                f"PYSOLVE_SWIPL is {chosen}, which is not a program", hint="set it to swipl's path"
            )
    else:
        places = (Path(sys.prefix, "bin"), None, *filter(os.path.isabs, _OFF_THE_PATH))
        executable = next(filter(None, (shutil.which("swipl", path=place) for place in places)), None)
    if executable is None:
        raise EngineError("SWI-Prolog is not installed", hint=_install_hint())
    return _inspect(executable)


def prolog_environment() -> dict[str, str]:
    """Ours, without the settings that would point Prolog at another installation."""
    return {name: value for name, value in os.environ.items() if name not in ("SWI_HOME_DIR", "SWIPL")}


@cache
def _inspect(executable: str) -> Installation:
    printed = printed_by([executable, "--dump-runtime-variables"], prolog_environment())
    variables = dict(re.findall(r'^(\w+)="(.*)";\r?$', printed, re.MULTILINE))
    if not variables.get("PLVERSION", "").isdigit():
        raise EngineError(f"{executable} does not answer as SWI-Prolog does", hint=_install_hint())
    number = int(variables["PLVERSION"])
    version = (number // 10000, number // 100 % 100, number % 100)
    if version < OLDEST_VERSION:
        found, needed = (".".join(map(str, parts)) for parts in (version, OLDEST_VERSION))
        raise EngineError(f"SWI-Prolog {found} is too old", hint=f"install {needed} or later")
    return Installation(executable, version, variables["PLBASE"], _library(executable, variables))


def _library(executable: str, variables: dict[str, str]) -> str | None:
    named = Path(variables.get("PLLIBSWIPL", ""))
    folders = (Path(variables.get("PLLIBDIR", "")), Path(executable).resolve().parent.parent / "lib")
    for candidate in (named, *(path for folder in folders for path in sorted(folder.glob("libswipl.*")))):
        if candidate.is_file() and candidate.suffix != ".a":
            return str(candidate)
    return None


def _install_hint() -> str:
    for tool, command in _INSTALLERS.items():
        # conda-forge builds SWI-Prolog for one system only.
        if shutil.which(tool) and (tool != "conda" or sysconfig.get_platform() == "linux-x86_64"):
            return f"install it with: {command}"
    return "install it from www.swi-prolog.org, and put swipl on the PATH or name it in PYSOLVE_SWIPL"
