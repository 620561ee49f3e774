"""Put conda-forge's Python for Windows in a folder, with the Windows wheels of our dependencies."""

import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

VERSION = "3.12"
WINDOWS = {"sys_platform": "win32", "platform_machine": "AMD64", "python_version": VERSION}

folder = Path(sys.argv[1])
project = tomllib.loads((Path(__file__).resolve().parents[1] / "pyproject.toml").read_text())["project"]
# pip would read the markers for this system, and not for the one that it installs for.
needed = [
    f"{each.name}{each.specifier}"
    for each in map(Requirement, [*project["dependencies"], "pytest", "colorama"])
    if each.marker is None or each.marker.evaluate(WINDOWS)
]
create = ["create", "-qy", "--platform", "win-64", "--override-channels", "-c", "conda-forge"]
subprocess.run(["micromamba", *create, "-p", folder, f"python={VERSION}"], check=True)
pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
wheels = ["--platform", "win_amd64", "--python-version", VERSION, "--only-binary", ":all:"]
subprocess.run([*pip, *wheels, "--target", folder / "Lib/site-packages", *needed], check=True)
