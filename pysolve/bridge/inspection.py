"""The questions that only `check` asks of a Prolog rules file."""

from collections.abc import Callable, Sequence

from pysolve.bridge.prolog_rules import PrologRules
from pysolve.model.errors import RuleError
from pysolve.model.place import Place
from pysolve.model.rules import Rules, State

# What the breadth-first part of a check may cost, unless the user says how many positions to check.
_INFERENCES = 30_000_000


def slowness_test(forms: Sequence[Rules | None]) -> Callable[[], bool]:
    """A test of whether one of these has, from now on, used up the work in Prolog that a check allows."""
    workers = [rules.worker for rules in forms if isinstance(rules, PrologRules)]
    most = [(worker, worker.call("inspection", "inferences") + _INFERENCES) for worker in workers]
    return lambda: any(worker.call("inspection", "inferences") > count for worker, count in most)


class PrologInspector:
    def __init__(self, rules: PrologRules, file: str, start_given: bool) -> None:
        self._start_given = start_given
        self._worker = rules.worker
        self._file = file

    def conflict(self, state: State) -> str | None:
        """A sentence, if two endings hold in this state."""
        match self._worker.call("inspection", "rival_endings", state):
            case [first, rival]:
                return f"the endings {first} and {rival} both hold here; the first one counts"
        return None

    def start_varies(self) -> bool:
        return not self._start_given and bool(self._worker.call("inspection", "start_varies"))

    def unused(self, states: Sequence[State]) -> list[str]:
        """A sentence for each clause that fires in none of these states."""
        clauses = self._worker.call("inspection", "unused_clauses", list(states))
        return [
            f"{self._file}:{line}: this clause of {name} never fires: {why}" for line, name, why in clauses
        ]

    def slips(self, places: Sequence[Place]) -> list[tuple[str, RuleError]]:
        """The goals that do not do what they seem to in these positions, each with its kind."""
        found = []
        for kind, message, hint, file, line, index in self._worker.call(
            "slips", "slips", [place.state for place in places]
        ):
            report = {"kind": "rule", "message": message, "hint": hint, "file": file, "line": line}
            slip = self._worker.error(report)
            found.append((kind, RuleError(slip.message, slip.location, slip.hint, places[index].played())))
        return found
