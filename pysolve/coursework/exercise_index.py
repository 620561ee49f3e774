"""The file that records which tree each student was given."""

import json
from dataclasses import dataclass
from typing import Any

from pysolve.coursework.roster import Student
from pysolve.model.errors import InputError
from pysolve.model.source import Source

NAME = "exercises.json"
_FORMAT = {"format": "pysolve exercises", "version": 1}


@dataclass
class Index:
    settings: dict[str, Any]
    # Each student's tree, as in a .tree file.
    trees: dict[Student, str]

    def text(self) -> str:
        rows = [
            {"id": student.id, "name": student.name, "tree": tree}
            | ({"aliases": student.aliases} if student.aliases else {})
            for student, tree in self.trees.items()
        ]
        content = _FORMAT | {"settings": self.settings, "exercises": rows}
        return json.dumps(content, indent=1, ensure_ascii=False) + "\n"


def read_index(source: Source) -> Index:
    try:
        content = json.loads(source.text)
        if _FORMAT.items() <= content.items():
            trees = {_student(row): str(row["tree"]) for row in content["exercises"]}
            return Index(dict(content["settings"]), trees)
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise InputError("this is not a list of exercises in version 1 of the format", source.at())


def _student(row: dict[str, Any]) -> Student:
    aliases = {kind: str(alias) for kind, alias in row.get("aliases", {}).items()}
    return Student(str(row["id"]), str(row["name"]), aliases)
