"""The questions that only `check` asks of a Prolog rules file."""

from collections.abc import Sequence

from pysolve.bridge.rules import PrologRules
from pysolve.model.rules import State


class PrologInspector:
    def __init__(self, rules: PrologRules, file: str) -> None:
        self._worker = rules.worker
        self._file = file

    def conflict(self, state: State) -> str | None:
        """A sentence, if two endings hold in this state."""
        match self._worker.call("inspection", "rival_endings", state):
            case [first, rival]:
                return f"the endings {first} and {rival} both hold here; the first one counts"
        return None

    def unused(self, states: Sequence[State]) -> list[str]:
        """A sentence for each clause that fires in none of these states."""
        clauses = self._worker.call("inspection", "unused_clauses", list(states))
        return [f"{self._file}:{line}: this clause of {name} never fires" for line, name in clauses]
