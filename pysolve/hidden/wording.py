"""Mixed strategies in words and as plain data."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, show_decimal, show_value

Probabilities = dict[Move, Exact]

PURE_NOTE = "these are the guarantees of pure strategies; mixing may get more"
_LONGEST_FRACTION = 10**6
_SHOWN_LINES = 12


def is_long(number: Exact) -> bool:
    return number.denominator >= _LONGEST_FRACTION


def brief(number: Exact) -> str:
    """A fraction, or six decimals after a tilde if it is too long to read."""
    return f"~{show_decimal(round(Fraction(number), 6))[:-6]}" if is_long(number) else show_value(number)


def mix_in_words(mix: Mapping[Move, Exact] | Mapping[str, Exact]) -> str:
    """`bet (1/3), check (2/3)`, or just `bet` where that is certain."""
    played = [(move, share) for move, share in mix.items() if share]
    if len(played) == 1:
        return played[0][0]
    return ", ".join(f"{move} ({brief(share)})" for move, share in played)


def mix_as_data(mix: Probabilities, exact: bool) -> dict[Move, Fraction | float]:
    """Never an int, which JSON would take for a count."""
    return {move: Fraction(share) if exact else float(share) for move, share in mix.items()}


def indented(lines: Sequence[object]) -> list[str]:
    """The first lines of a list, and how many are left out."""
    shown = [f"  {line}" for line in lines[:_SHOWN_LINES]]
    left_out = len(lines) - len(shown)
    return [*shown, f"  ... and {left_out:,} more, which --json lists"] if left_out else shown


def long_values(players: Sequence[str], values: Sequence[Exact]) -> list[str]:
    """A note with the values as decimals, if their fractions are hard to read."""
    if not any(map(is_long, values)):
        return []
    pairs = zip(players, values, strict=True)
    return ["in decimals: " + ", ".join(f"{player} {show_decimal(value)}" for player, value in pairs)]
