"""Whether an answer to one tree is right, and which known mistakes explain a set of answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import copysign, inf, isclose

from pysolve.coursework import faulty_searches
from pysolve.coursework.faulty_searches import EQUAL, MINIMAX, STRICT, Number, Style
from pysolve.coursework.trees import Case, in_reading_order

# Every payoff of a graded search is far below this, so such a value is a student's stand-in for infinity.
_SENTINEL = 99


@dataclass(frozen=True)
class Answer:
    """What a student says. A value or move that makes no sense is kept as text, and one not asked is None."""

    value: Number | str | None
    move: int | str | None
    read: frozenset[str]
    error: str | None = None


@dataclass(frozen=True)
class Key:
    """A correct search reads all of `fewest`, and nothing outside `most`."""

    case: Case
    value: Number
    moves: frozenset[int]
    fewest: frozenset[str]
    most: frozenset[str]

    def failures(self, answer: Answer) -> list[str]:
        """Which of value, move and leaves are wrong. Where positions repeat, a table may save any leaf."""
        right = {
            "value": same_value(answer.value, self.value),
            "move": answer.move is None or answer.move in self.moves,
            "leaves": self.case.shared or self.fewest <= answer.read <= self.most,
        }
        return [part for part, is_right in right.items() if answer.error or not is_right]

    def wrong_leaves(self, read: frozenset[str]) -> tuple[list[str], list[str]]:
        """The leaves missed and those read in excess, against the search that pictures show."""
        return in_reading_order(self.fewest - read), in_reading_order(read - self.fewest)


def leaf_findings(missed: Sequence[str], extra: Sequence[str]) -> Iterator[str]:
    for wrong, text in (
        (extra, "you read {}, which the search skips"),
        (missed, "you skip {}, which the search reads"),
    ):
        if wrong:
            yield text.format(", ".join(path or "the root" for path in wrong))


def all_leaves(case: Case) -> frozenset[str]:
    """What a search reads if it prunes nothing."""
    return faulty_searches.run(case, MINIMAX).read


def key_for(case: Case, prunes: bool, cutoff: str | None) -> Key:
    runs = [faulty_searches.run(case, style) for style in (correct_styles(cutoff) if prunes else [MINIMAX])]
    below = None if case.depth is None else case.depth - 1
    values = [faulty_searches.run(Case(child, below)).value for child in case.tree.children]
    moves = frozenset(number for number, value in enumerate(values, 1) if value == runs[0].value)
    return Key(case, runs[0].value, moves, runs[0].read, frozenset().union(*(each.read for each in runs)))


def correct_styles(cutoff: str | None) -> list[Style]:
    """The one that reads the fewest leaves comes first."""
    return [style for style in faulty_searches.COMMON_STYLES if _allowed(style, cutoff)]


def same_value(given: Number | str | None, expected: Number) -> bool:
    if given is None or isinstance(given, str):
        return False
    if abs(float(expected)) == inf and abs(float(given)) >= _SENTINEL:
        given = copysign(inf, given)
    return isclose(given, expected, rel_tol=1e-12, abs_tol=1e-6)


def name_mistakes(
    evidence: Sequence[tuple[Key, Answer]], faults: Sequence[str], prunes: bool, cutoff: str | None, most: int
) -> list[str]:
    """The fewest mistakes, up to `most`, that give exactly these answers. None if two accounts fit."""
    # A model that is not the student's nearly always departs from the first wrong answer.
    evidence = sorted(evidence, key=lambda pair: not pair[0].failures(pair[1]))
    for count in range(most + 1):
        accounts: list[frozenset[str]] = []
        for style, chosen in _candidates(faults, prunes, count, *evidence[0]):
            names = _names(style, chosen, cutoff)
            if not any(account <= names for account in accounts) and all(
                _fits(key, answer, style, chosen) for key, answer in evidence
            ):
                accounts.append(names)
        if accounts:
            fewest = [names for names in accounts if len(names) == min(map(len, accounts))]
            return sorted(fewest[0]) if len(fewest) == 1 else []
    return []


def _candidates(
    faults: Sequence[str], prunes: bool, count: int, key: Key, answer: Answer
) -> Iterator[tuple[Style, tuple[str, ...]]]:
    """The models that give this answer's value and leaves. How they break ties changes only the move."""
    styles = faulty_searches.ALL_STYLES if count < 2 else faulty_searches.COMMON_STYLES
    for chosen in combinations(faults, count):
        if len({fault.partition("/")[0] for fault in chosen}) == count:
            for style in styles if prunes else [MINIMAX]:
                if _fits(key, replace(answer, move=None), style, chosen):
                    for sides in ((), ("max",), ("min",), faulty_searches.BOTH):
                        yield style._replace(last_best=sides), chosen


def _fits(key: Key, answer: Answer, style: Style, faults: tuple[str, ...]) -> bool:
    run = faulty_searches.run(key.case, style, faults)
    if not (same_value(answer.value, run.value) and (key.case.shared or answer.read == run.read)):
        return False
    # A wrong value says enough, and a tie between wrong values may be broken by rounding.
    if not same_value(answer.value, key.value):
        return True
    # Where no move beats a start of 0, each student's code falls back on something else.
    unbeaten = run.value == 0 and any(fault.startswith("starts_at_zero") for fault in faults)
    return (
        unbeaten
        or run.move is None
        or answer.move in (None, run.move)
        or {answer.move, run.move} <= key.moves
    )


def _names(style: Style, faults: tuple[str, ...], cutoff: str | None) -> frozenset[str]:
    names = {fault.partition("/")[0] for fault in faults}
    if style.prunes and "never_prunes" not in names:
        if not _allowed(style, cutoff):
            names.add("other_cutoff_rule")
        # A strict, fail-soft search returns a bound only when it is strictly worse, so its ties are real.
        if style.last_best and not (style.strict and style.returns == "soft"):
            names.add("bound_as_tie")
    return frozenset(names)


def _allowed(style: Style, cutoff: str | None) -> bool:
    return cutoff is None or style.strict == (STRICT if cutoff == "strict" else EQUAL).strict
