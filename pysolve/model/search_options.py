"""What the engines' textbook searches have in common: which options fit, and what an answer may claim."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from math import inf

from pysolve.model.errors import InputError, NotApplicable
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, Value, counted, show_value, simplest
from pysolve.model.options import Options
from pysolve.model.place import Place
from pysolve.model.rules import Traits
from pysolve.model.solver import Answer, Solver
from pysolve.model.trace import Event

TEXTBOOK_ALGORITHMS = ("minimax", "alphabeta", "maxn")


@dataclass
class Searched:
    """Each player's value. All the rest describes the mover's search."""

    values: list[Value]
    line: list[Move]
    nodes: int
    # The depth limit, which under `think` is the last one that was finished.
    depth: int | None
    # How many positions were estimated, and how many moves each limit dropped.
    cut_short: dict[str, int]
    # Whether there are two players, whose payoffs were opposite at every leaf read.
    cancelled: bool
    # The bounds that served at chance nodes.
    bounds: tuple[Exact, Exact] | None
    events: list[Event]


class Textbook(Solver):
    """`options.algorithm` is minimax, alphabeta or maxn."""

    def __init__(self, traits: Traits, options: Options) -> None:
        _refuse_misfits(traits, options)
        self.options = options
        self._last: tuple[Place, int | None] | None = None

    @abstractmethod
    def search(self, place: Place, options: Options, *, record: bool = False) -> Searched:
        """Run the search. Only one to a fixed depth, or to the end, can be recorded."""

    def solve(self, place: Place) -> Answer:
        found = self.search(place, self.options)
        self._last = place, found.depth
        return self.answer(found)

    def solve_moves(self, place: Place) -> list[Answer]:
        """The moves are valued at the same horizon as the position itself."""
        depth = self.options.depth
        if self.options.think is not None:
            last = self._last
            depth = last[1] if last and last[0] is place else self.search(place, self.options).depth
        below = replace(self.options, think=None, depth=None if depth is None else max(depth - 1, 0))
        return [self.answer(self.search(child, below)) for child in place.children()]

    def answer(self, found: Searched) -> Answer:
        options = self.options
        limited = any(limit is not None for limit in (found.depth, options.keep, options.threshold))
        return Answer(
            values=[value if isinstance(value, float) else simplest(value) for value in found.values],
            line=found.line,
            nodes=found.nodes,
            algorithm=options.algorithm,
            status="estimate" if limited else "exact",
            assumes=["symmetry"] if options.symmetry else [],
            notes=_notes(found, options),
            details={"depth": found.depth, "cut_short": found.cut_short} if limited else {},
        )


def false_bounds(value: Value, player: str, bounds: tuple[Exact, Exact]) -> InputError:
    low, high = map(show_value, bounds)
    message = f"the bounds {low} to {high} are false: a leaf is worth {show_value(value)} to {player}"
    return InputError(message, hint="they must cover the first player's payoffs and estimates")


def _refuse_misfits(traits: Traits, options: Options) -> None:
    estimating = [
        name for name in ("depth", "think", "keep", "threshold") if getattr(options, name) is not None
    ]
    estimating += ["order"] * (options.order != "rules")
    if estimating and not traits.estimate:
        hint = "add estimate/3 to Prolog rules, estimate(p) to a .game file, or ~4 before a list of a .tree"
        raise NotApplicable(f"--{estimating[0]} needs an estimate, and these rules give none", hint=hint)
    if options.symmetry and not traits.symmetry:
        hint = "add canonical/2 to Prolog rules, or a symmetry line to a .game file"
        raise NotApplicable("--symmetry needs a symmetry, and these rules declare none", hint=hint)
    if options.bounds is not None and options.algorithm != "alphabeta":
        raise NotApplicable(
            f"--bounds serves alphabeta, and {options.algorithm} never cuts",
            hint="leave it out, or use --algorithm alphabeta",
        )


def _notes(found: Searched, options: Options) -> list[str]:
    def count(reason: str, noun: str) -> str:
        return counted(found.cut_short[reason], noun)

    notes = []
    if options.think is not None:
        notes.append(f"deepening finished depth {found.depth}, with up to {options.think:g} s to think")
    if found.depth is not None:
        notes.append(f"cut short at depth {found.depth}: {count('depth', 'position')} estimated")
    if options.threshold is not None:
        below = show_value(options.threshold)
        notes.append(
            f"cut short by dropping moves estimated below {below}: {count('threshold', 'move')} dropped"
        )
    if options.keep is not None:
        notes.append(f"cut short by keeping the best {options.keep}: {count('keep', 'move')} dropped")
    if options.symmetry:
        notes.append(f"{count('symmetry', 'symmetric move')} skipped")
    if inf in found.values or -inf in found.values:
        notes.append("inf is a win and -inf a loss, within the moves that were searched")
    return notes
