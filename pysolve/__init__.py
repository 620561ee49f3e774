"""Write down the rules of a game, and get a proof of who wins.

>>> import pysolve
>>> pysolve.load("grundy.pl").solve().outcome
'loss'
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "pysolve.api.loading": ("load", "loads"),
    "pysolve.api.game": ("Game", "Position"),
    "pysolve.api.result": ("Result",),
    "pysolve.api.strategy": ("Strategy",),
    "pysolve.api.examples": ("examples",),
    "pysolve.api.doctor": ("doctor",),
    "pysolve.api.proving": ("load_certificate",),
    "pysolve.api.sweeping": ("sweep",),
    "pysolve.coursework.exercises": ("exercise",),
    "pysolve.coursework.grading": ("grade",),
    "pysolve.model.rules": ("Chance", "End", "Simultaneous", "Turn"),
    "pysolve.model.moves": ("Move",),
    "pysolve.model.terms": ("String", "Term", "Variable"),
    "pysolve.model.errors": (
        "EngineError",
        "InputError",
        "LimitReached",
        "NotApplicable",
        "PysolveError",
        "RuleError",
    ),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(home), name)
    raise AttributeError(f"module 'pysolve' has no attribute {name!r}")
