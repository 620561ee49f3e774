"""Grades texts in this process, sharing one judge for each assignment."""

import io
import zipfile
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


def document(suffix, paragraphs):
    """A file of these paragraphs. Word processors cut text into runs anywhere, so each is cut after a dot."""
    halves = [each.partition(".") for each in paragraphs]
    if suffix == "txt":
        return "\r\n".join(paragraphs).encode("utf-16")
    if suffix == "rtf":
        body = "".join(f"{a}{dot}{{\\b {b}}}\\par\n" for a, dot, b in halves)
        return f"{{\\rtf1\\ansi{{\\fonttbl\\f0 Arial 1.1;}}\\f0\\fs24 {body}}}".encode()
    if suffix == "html":
        body = "".join(f"<p>{a.replace(' ', '&nbsp;')}{dot}<b>{b}</b></p>" for a, dot, b in halves)
        return f"<style>p {{line-height: 1.2}}</style>{body}".encode()
    member, run = (
        ("word/document.xml", "<w:r><w:t>{}</w:t></w:r>")
        if suffix == "docx"
        else ("content.xml", "<w:span>{}</w:span>")
    )
    body = "".join(f"<w:p>{run.format(a + dot)}{run.format(b)}</w:p>" for a, dot, b in halves)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(member, f'<w:document xmlns:w="urn:text"><w:body>{body}</w:body></w:document>')
    return content.getvalue()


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
