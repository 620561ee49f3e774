"""Games as Gambit's .efg and .nfg files."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import count, product

from pysolve.formats.gambit import MAX_DIGITS, escaped
from pysolve.hidden.normal_form import NormalForm
from pysolve.hidden.tree import ExtensiveForm, InformationSet, Lottery
from pysolve.model.errors import NotApplicable
from pysolve.model.limits import budget
from pysolve.model.moves import unquote
from pysolve.model.numbers import Exact, digits, show_value

# OpenSpiel reads the two parts of a fraction as 32-bit integers.
_LARGEST_PART = 2**31 - 1


def efg_lines(tree: ExtensiveForm, title: str) -> Iterator[str]:
    """Every node is described in full, and only ends have payoffs, as some readers know nothing else."""
    yield f'EFG 2 R {_label(title)} {_labels(tree.players)}\n""\n\n'
    outcomes: dict[tuple[Exact, ...], int] = {}
    lotteries, tick = count(1), budget().tick
    for kind in tree.kinds:
        tick(0)
        if isinstance(kind, InformationSet):
            name = "" if kind.known is None else str(kind.known) if kind.is_named else tree.names[kind]
            moves = _labels(map(unquote, kind.moves))
            yield f'p "" {kind.player + 1} {kind.number} {_label(name)} {moves} 0\n'
        elif isinstance(kind, Lottery):
            shares = " ".join(f"{_label(unquote(move))} {_number(p)}" for move, p in zip(*kind, strict=True))
            yield f'c "" {next(lotteries)} "" {{ {shares} }} 0\n'
        else:
            outcome = outcomes.setdefault(tuple(kind.payoffs), len(outcomes) + 1)
            yield f't "" {outcome} "" {{ {", ".join(map(_number, kind.payoffs))} }}\n'


def nfg_lines(form: NormalForm, title: str) -> Iterator[str]:
    """The outcome form, which is the one that names the strategies."""
    yield f"NFG 1 R {_label(title)} {_labels(form.players)}\n\n"
    yield "{ " + "\n".join(_labels(map(unquote, names)) for names in form.strategies) + '\n}\n""\n\n{\n'
    outcomes: dict[tuple[Exact, ...], int] = {}
    table, tick = [], budget().tick
    # The first player's strategy changes fastest.
    for profile in product(*map(range, reversed(form.shape))):
        tick(0)
        table.append(str(outcomes.setdefault(form.payoffs(profile[::-1]), len(outcomes) + 1)))
    yield from (f'{{ "" {", ".join(map(_number, payoffs))} }}\n' for payoffs in outcomes)
    yield "}\n"
    rows = form.shape[0]
    yield from (" ".join(table[start : start + rows]) + "\n" for start in range(0, len(table), rows))


def _label(text: str) -> str:
    return f'"{escaped(text)}"'


def _labels(texts: Iterable[str]) -> str:
    return f"{{ {' '.join(map(_label, texts))} }}"


def _number(number: Exact) -> str:
    text = _exactly(number)
    if len(text) > MAX_DIGITS:
        message = (
            f"this game has a number past the limit of {MAX_DIGITS:,} digits, which could not be read back"
        )
        raise NotApplicable(message, hint="export it as .pl")
    return text


def _exactly(number: Exact) -> str:
    """A fraction, or a decimal where the fraction is long and a decimal can say the same."""
    top, bottom = abs(number.numerator), number.denominator
    places = bottom.bit_length()
    if bottom == 1 or max(top, bottom) <= _LARGEST_PART or pow(10, places, bottom):
        return show_value(number)
    text = digits(int(Fraction(top, bottom) * 10**places)).rjust(places + 1, "0")
    return f"{'-' * (number < 0)}{text[:-places]}.{text[-places:].rstrip('0')}"
