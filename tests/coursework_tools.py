"""Grades texts in this process, sharing one judge for each assignment."""

from dataclasses import replace
from functools import cache
from unittest.mock import patch

from command_line import EXAMPLES

from pysolve.coursework import grading
from pysolve.coursework.assignment import read_assignment
from pysolve.coursework.kinds import search
from pysolve.coursework.submissions import Submission
from pysolve.coursework.suite import make_suite

ASSIGNMENTS = EXAMPLES / "assignments"
_suites = {}


def sample(name):
    return (ASSIGNMENTS / name).read_text()


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def changed(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


@cache
def _judges(terms):
    return {}


def _suite(assignment):
    """Assignments that differ only in how they mark have the same trees."""
    terms = repr(replace(assignment, weights={}, partial=0, value_for=None, limits=None, sandbox=True))
    if terms not in _suites:
        _suites[terms] = make_suite(assignment)
    return _suites[terms]


def marked(folder, assignment, files):
    """`files` is a Prolog text, a Python text, or a dict of texts by name."""
    if isinstance(files, str):
        files = {"answer.py" if "def " in files else "answer.pl": files}
    task = read_assignment(write(folder, "task.toml", assignment))
    with patch.object(grading, "_judges", _judges(repr(task))), patch.object(search, "make_suite", _suite):
        return grading.grade_one((task, Submission("student01", files)))
