"""The compiled search in a Prolog worker of its own."""

from collections.abc import Sequence

from pysolve.bridge.codec import Atom
from pysolve.bridge.worker import Worker
from pysolve.model.source import Source

from ..engine import Engine, Finding, Stopped
from ..form.program import Program, Trouble
from .emitter import program_text

_BATCH = 500


class PrologEngine(Engine):
    name = "prolog"

    def __init__(self, program: Program, source: Source) -> None:
        self._text = program_text(program)
        self._loaded = False
        self.worker = Worker(source)

    def close(self) -> None:
        self.worker.close()

    def search(self, keys: Sequence[int], whole_line: bool, in_parallel: bool = False) -> list[Finding]:
        if not self._loaded:
            self.worker.prepare("compiled", "load_form", self._text)
            self._loaded = True
        findings: list[Finding] = []
        length = Atom("whole" if whole_line else "first")
        for start in range(0, len(keys), _BATCH):
            for reply in self.worker.call("compiled", "findings", list(keys[start : start + _BATCH]), length):
                if len(reply) == 2:
                    raise Stopped(Trouble(reply[0]), len(findings), reply[1])
                findings.append(Finding(*reply))
        return findings
