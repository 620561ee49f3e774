"""Naming the rule that the compiler cannot take."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

from pysolve.language.tree import At, Game

from .dag import Graph, Unsupported

_TOO_DEEP = "its formulas are nested too deeply"
# The steps that each rule took.
_work: WeakKeyDictionary[Graph, Counter[str]] = WeakKeyDictionary()


class _Blamed(Unsupported):
    pass


def refuse_chance_and_views(game: Game) -> None:
    if game.chances:
        raise Unsupported(f"it has chance moves ({game.chances[0].name}, on line {game.chances[0].at.line})")
    if game.view:
        raise Unsupported(f"it has hidden information (the `view` on line {game.view.player.at.line})")


@contextmanager
def blaming(what: str, at: At, graph: Graph | None = None) -> Iterator[None]:
    rule, before = f"{what} on line {at.line}", graph.steps if graph else 0
    try:
        yield
    except (Unsupported, RecursionError) as error:
        raise _Blamed(f"{_TOO_DEEP if isinstance(error, RecursionError) else error} (at {rule})") from None
    if graph:
        _work.setdefault(graph, Counter())[rule] += graph.steps - before


@contextmanager
def blaming_the_largest(graph: Graph) -> Iterator[None]:
    """Later passes work on all the rules at once, so the likeliest cause is the one that took most steps."""
    try:
        yield
    except _Blamed:
        raise
    except (Unsupported, RecursionError) as error:
        largest = [f" (its largest rule is {rule})" for rule, _ in _work.get(graph, Counter()).most_common(1)]
        raise _Blamed(
            "".join([_TOO_DEEP if isinstance(error, RecursionError) else str(error), *largest])
        ) from None
