"""How a position is to be solved. The fields mirror the command line's options."""

from dataclasses import dataclass, fields
from typing import Any

from pysolve.model.errors import InputError, did_you_mean
from pysolve.model.numbers import Exact, exact

ENGINES = ("prolog", "python", "native")
ALGORITHMS = ("auto", "minimax", "alphabeta", "retrograde", "maxn", "clairvoyant")
CUTOFFS = ("equal", "strict")
ORDERS = ("rules", "best", "worst")


@dataclass(frozen=True)
class Options:
    engine: str = "prolog"
    algorithm: str = "auto"
    cutoff: str = "equal"
    all_moves: bool = False
    pure: bool = False
    depth: int | None = None
    keep: int | None = None
    # Drop the moves whose estimate, for the player who makes them, is below this.
    threshold: Exact | None = None
    symmetry: bool = False
    order: str = "rules"
    # Seconds for iterative deepening.
    think: float | None = None
    # The lowest and highest payoff, which let alpha-beta cut at chance nodes.
    bounds: tuple[Exact, Exact] | None = None

    @classmethod
    def from_keywords(cls, **given: Any) -> "Options":
        """Options from a user's keywords, checked. None leaves the default."""
        known = [field.name for field in fields(cls)]
        for name in given.keys() - known:
            hint = did_you_mean(name, known) or f"the options are {', '.join(known)}, timeout and memory"
            raise InputError(f"there is no option {name}", hint=hint)
        given = {name: value for name, value in given.items() if value is not None}
        choices = {"engine": ENGINES, "algorithm": ALGORITHMS, "cutoff": CUTOFFS, "order": ORDERS}
        for name, allowed in choices.items():
            if given.get(name, allowed[0]) not in allowed:
                raise InputError(f"there is no {name} {given[name]!r}", hint=f"choose {', '.join(allowed)}")
        for name, least in (("depth", 0), ("keep", 1)):
            count = given.get(name, least)
            if not isinstance(count, int) or count < least:
                raise InputError(f"{name} must be a whole number of at least {least}, not {count!r}")
        think = given.get("think", 1)
        if not isinstance(think, int | float) or not think > 0:
            raise InputError(f"think must be a positive number of seconds, not {think!r}")
        return cls(**given | _exact_numbers(given))

    @property
    def shapes_the_tree(self) -> bool:
        """Whether an option asks for something that only the textbook searches do."""
        limits = (self.depth, self.keep, self.threshold, self.think, self.bounds)
        return any(limit is not None for limit in limits) or self.symmetry or self.order != "rules"


def _exact_numbers(given: dict[str, Any]) -> dict[str, Any]:
    numbers: dict[str, Any] = {}
    try:
        if "threshold" in given:
            numbers["threshold"] = exact(given["threshold"])
        if "bounds" in given:
            low, high = numbers["bounds"] = tuple(map(exact, given["bounds"]))
            if low > high:
                raise InputError("bounds are the lowest payoff and then the highest")
    except (ValueError, TypeError):
        raise InputError("a threshold is one number, and bounds are two") from None
    return numbers
