"""Runs the plunit tests, and loads every file of the core. Any warning fails."""

import re
import subprocess
from graphlib import TopologicalSorter

import pytest
from command_line import ROOT

from pysolve.bridge.installation import find_prolog

UNITS = sorted((ROOT / "tests/prolog").rglob("*.plt"))
MODULES = sorted((ROOT / "prolog").rglob("*.pl"))


def swipl(goal, *files, typed=""):
    flags = ["-f", "none", "--on-error=status", "--on-warning=status", "-g", goal, "-t", "halt"]
    command = [find_prolog().executable, *flags, *map(str, files)]
    return subprocess.run(command, input=typed, capture_output=True, text=True, timeout=200, cwd=ROOT)


@pytest.mark.parametrize("unit", UNITS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_plunit(unit):
    done = swipl("run_tests", "-l", unit)
    printed = done.stdout + done.stderr
    assert done.returncode == 0 and "passed" in printed, printed
    assert "choicepoint" not in printed and "Warning" not in printed, printed


def test_the_core_loads_without_warnings_and_calls_nothing_undefined():
    files = ",".join(f"'{path.relative_to(ROOT)}'" for path in MODULES)
    done = swipl(f"load_files([{files}], [imports([]), if(not_loaded)]), list_undefined")
    assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr


def exports():
    """Each module's path as use_module/1 has it, its text, and a name that it exports."""
    for path in MODULES:
        text = path.read_text()
        listed = re.match(r":- module\(\w+,\s*\[(.*?)\]\)\.", text, re.DOTALL)[1]
        for name in re.findall(r"(\w+)/\d+", re.sub(r"%.*", "", listed)):
            yield path.relative_to(ROOT).with_suffix("").as_posix(), text, name


def test_every_export_has_modes():
    assert [
        (module, name) for module, text, name in exports() if not re.search(rf"^%! +{name}\b", text, re.M)
    ] == []


def test_every_export_is_called_by_a_unit_that_imports_its_module():
    units = [re.sub(r"^test\(\w+|^%.*", "", unit.read_text(), flags=re.M) for unit in UNITS]
    assert [
        (module, name)
        for module, _, name in exports()
        if not any(f"{module}'" in unit and re.search(rf"\b{name}[(,. ]", unit) for unit in units)
    ] == []


def type_in(session):
    """Run the queries of a toplevel session in a new Prolog, and compare the answers that it shows."""
    terms = []
    for entry in re.sub(r"(^| )% .*", "", session, flags=re.M).split("?- ")[1:]:
        query, answer = re.split(r"\. *\n", entry, maxsplit=1)
        terms.append(f"shows(({query}), ({answer.strip().removesuffix('.') or 'true'})).\n")
    return swipl("typed", "tests/prolog/typed.pl", typed="".join(terms))


SESSIONS = {
    f"{path.parent.name}/{path.stem}": session
    for path in MODULES
    for session in re.findall(r"^```\n(.*?)^```", path.read_text(), re.S | re.M)
}


@pytest.mark.parametrize("name", SESSIONS)
def test_the_queries_in_a_header_work_as_typed(name):
    done = type_in(SESSIONS[name])
    assert "?- " in SESSIONS[name] and done.returncode == 0, done.stderr


@pytest.mark.parametrize("session", ["?- X = 1.\nX = 2.\n", "?- fail.\ntrue.\n", "?- question(a, _).\n"])
def test_a_false_header_is_caught(session):
    assert type_in(session).returncode != 0


# The folders that each folder may use, besides itself.
BELOW = {
    "games": set(),
    "compiled": {"games"},
    "loading": {"games"},
    "adapters": {"loading"},
    "bridge": {"games", "compiled", "loading"},
    "coursework": {"games", "loading", "bridge"},
}


def imports():
    """For each file, those that it loads, or reaches by a module's name."""
    texts = {path: re.sub(r"/\*\*.*?\*/", "", path.read_text(), flags=re.S) for path in MODULES}
    homes = {re.match(r":- module\((\w+)", text)[1]: path for path, text in texts.items()}
    return {
        path: {
            (path.parent / f"{name}.pl").resolve()
            for name in re.findall(r"^:- (?:use_module|autoload|reexport)\('?([\w./]+)'?[,)]", text, re.M)
        }
        | {homes[name] for name in re.findall(r"\b([a-z]+_\w+):", text) if name in homes} - {path}
        for path, text in texts.items()
    }


def test_imports_run_one_way():
    def folder(path):
        return path.relative_to(ROOT / "prolog").parts[0].removesuffix(".pl")

    graph = imports()
    used = {name: set() for name in BELOW}
    for path, others in graph.items():
        used[folder(path)] |= set(map(folder, others)) - {folder(path)}
    assert used == BELOW
    assert sorted(TopologicalSorter(graph).static_order()) == MODULES
