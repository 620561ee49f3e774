"""States of a Python class that compare equal, but are different positions.

A search would take one's value for the other's, so states are watched as the rules make them.
"""

from collections import Counter
from collections.abc import Callable, Hashable

from pysolve.model.errors import RuleError
from pysolve.model.rules import Chance, End, Node, State, Turn, successors

_HINT = "`==` and `hash` must read all that the rules read, whose turn it is included"
_REMEMBERED = 50_000
# How many pairs of states are compared in all, and how many below one pair.
_COMPARED, _FOLLOWED = 20_000, 100
_DEEPEST = 20


class Aliases:
    def __init__(self) -> None:
        self._first: dict[State, State] = {}
        self._left = _COMPARED

    def watch(self, node: Node, ask: Callable[[State], Node]) -> None:
        """Raise RuleError if a result of the node equals an earlier state, and is another position."""
        if self._left <= 0:
            return
        for _, state in successors(node):
            find = self._first.setdefault if len(self._first) < _REMEMBERED else self._first.get
            if (first := find(state, state)) is not state:
                self._compare(first, state, ask)
        if self._left <= 0:
            self._first.clear()

    def _compare(self, first: State, other: State, ask: Callable[[State], Node]) -> None:
        """Depth first, as what equality forgot may be a score that only the end reads."""
        pairs = [(first, other)]
        for _ in range(_FOLLOWED):
            if not pairs:
                return
            one, two = pairs.pop()
            self._left -= 1
            if _same_contents(one, two):
                continue
            ours, theirs = ask(one), ask(two)
            if _future(ours) != _future(theirs):
                turns = isinstance(ours, Turn) and isinstance(theirs, Turn) and ours.player != theirs.player
                what = "turns" if turns and one is first else "futures"
                raise RuleError(
                    f"equal states have different {what}: {first!r:.200} and {other!r:.200}", None, _HINT
                )
            results = {state: state for _, state in successors(ours)}
            pairs += [(results[state], state) for _, state in successors(theirs)]


def _future(node: Node) -> Hashable:
    """All that a value depends on. Moves go unnamed, as a class may make mirror images equal."""
    if isinstance(node, End):
        return tuple(node.payoffs)
    if isinstance(node, Chance):
        odds: Counter[State] = Counter()
        for _, probability, state in node.outcomes:
            odds[state] += probability  # type: ignore[assignment]
        return frozenset(odds.items())
    return node.player if isinstance(node, Turn) else None, frozenset(state for _, state in successors(node))


def _same_contents(one: object, two: object, depth: int = 0) -> bool:
    """Whether they are equal by all that they hold, whatever their own `==` reads. False if in doubt."""
    if one is two:
        return True
    if type(one) is not type(two) or depth > _DEEPEST:
        return False
    if type(one) in (int, str, bytes, float):
        return one == two
    ours, theirs = _contents(one), _contents(two)
    if ours is None or theirs is None or len(ours) != len(theirs):
        return False
    return all(_same_contents(a, b, depth + 1) for a, b in zip(ours, theirs, strict=True))


def _contents(holder: object) -> list[object] | None:
    if isinstance(holder, tuple | list):
        return [*holder, *getattr(holder, "__dict__", {}).items()]
    if isinstance(holder, set | frozenset):
        return sorted(holder, key=hash)
    if isinstance(holder, dict):
        return list(holder.items())
    slots = [name for kind in type(holder).__mro__ for name in getattr(kind, "__slots__", ())]
    held: list[object] = [
        *getattr(holder, "__dict__", {}).items(),
        *(getattr(holder, name, None) for name in slots),
    ]
    return held or None
