"""Build the wheel, install it with the lowest versions that it declares, and solve with each engine."""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[1]
# The arguments of `solve`, and the first player's value. Kuhn's is from his paper of 1950.
CASES = [
    *((["mnk.game", "--engine", engine], "0") for engine in ("prolog", "python", "native")),
    (["kuhn_poker.game"], "-1/18"),
]


def lowest_versions() -> list[str]:
    pins = []
    for text in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]:
        needed = Requirement(text)
        floors = [bound.version for bound in needed.specifier if bound.operator == ">="]
        if not floors:
            sys.exit(f"{needed.name} declares no lowest version")
        if needed.marker is None or needed.marker.evaluate():
            pins.append(f"{needed.name}=={floors[0]}")
    return pins


def main(folder: Path) -> None:
    def run(*command: str | Path) -> str:
        done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True)
        if done.returncode:
            sys.exit(f"{done.stdout}\n{' '.join(map(str, command))} failed")
        return done.stdout

    pip = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
    python, pysolve = folder / "env/bin/python", folder / "env/bin/pysolve"
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    run(*pip, "--python", python, "install", "--only-binary=:all:", *folder.glob("*.whl"), *lowest_versions())
    print(run(pysolve, "doctor"), end="")
    for arguments, expected in CASES:
        answer = json.loads(run(pysolve, "solve", *arguments, "--json"))
        value = str(next(iter(answer["values"].values())))
        print(*arguments, "is worth", value)
        if value != expected:
            sys.exit(f"it should be {expected}")
    print("megabytes installed:", run("du", "-sm", "env").split()[0])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
