"""Rules written in Prolog, which only Prolog reads."""

from pysolve.model.definition import Definition, Setup
from pysolve.model.source import Source


def read(source: Source, setup: Setup) -> Definition:
    setup.allow_only("state", "turn", "convention", kind="rules written in Prolog")
    return Definition(source, rules=None, prolog=None)
