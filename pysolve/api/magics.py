"""The cells `%%game`, `%%prolog` and `%%tree`, which `%load_ext pysolve` adds to a notebook."""

import sys
from functools import partial
from typing import Any

from pysolve.api.game import Game
from pysolve.api.loading import loads
from pysolve.model.errors import InputError

# Answers that print a whole report, but have a one-line repr. They are named, so that none is imported.
_REPORTS = (
    "pysolve.api.answers.reports.CheckReport",
    "pysolve.api.doctor.Diagnosis",
    "pysolve.api.play.responding.BestResponse",
    "pysolve.api.questions.counting.Sizes",
    "pysolve.hidden.table.Table",
    "pysolve.proof.verification.Verification",
)


def register(shell: Any) -> None:
    for name in _REPORTS:
        plain = shell.display_formatter.formatters["text/plain"]
        plain.for_type(name, lambda answer, printer, _cycle: printer.text(str(answer)))
    for format in ("game", "prolog", "tree"):
        shell.register_magic_function(partial(_cell, shell, format), "cell", format)


def _cell(shell: Any, format: str, line: str, text: str) -> Game:
    name = line.strip() or "game"
    if not name.isidentifier():
        raise InputError(f"{name} cannot name a variable", hint=f"write %%{format}, or as in %%{format} nim")
    # The blank line stands for the cell's first, so that an error has the line that the editor shows.
    game = shell.user_ns[name] = loads("\n" + text, format, name=f"<cell {name}>")
    for warning in game.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    return game
