"""A textbook search as it really ran: a tree of visits, built from the events that an engine recorded."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, Literal

from pysolve.model.errors import LimitReached
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, Value

MAX_NODES = 1_000_000
MAX_DEPTH = 1_000

# ("open", kind, numbers of the moves to try, their probabilities, [(number, why dropped)]) on entering
# a node, and ("close", value, alpha, beta) on leaving it, with the window that it was given. Maxn leaves
# it with ("payoffs", every player's value, the seat that chose or None).
Event = Sequence[Any]
Kind = Literal["max", "min", "chance", "end", "estimate", "unseen"]
Fate = Literal["searched", "pruned", "symmetry", "threshold", "keep"]
Bound = Literal["exact", "lower", "upper"]
# One value, or under maxn every player's.
Worth = Value | tuple[Value, ...]


@dataclass(slots=True, eq=False)
class Visit:
    """A node of the tree. Values are those of the maximising player."""

    # The numbers of the moves from the root, in the rules' order: "1.3.2", or "root".
    path: str
    kind: Kind = "unseen"
    fate: Fate = "searched"
    # Of the chance outcome that leads here.
    probability: Exact | None = None
    alpha: Value = -inf
    beta: Value = inf
    # What came back. A leaf that was not searched has its value if it is near enough to be drawn.
    value: Value | None = None
    bound: Bound = "exact"
    # Under maxn these take the place of `value`, and every turn is a max node for its own seat.
    payoffs: tuple[Value, ...] | None = None
    seat: int | None = None
    # The nodes that the search entered here and below.
    size: int = 0
    # In the order tried, then those that were pruned, then those that a limit dropped.
    children: Sequence["Visit"] = field(default=(), repr=False)
    cut: "Cut | None" = field(default=None, repr=False)
    # The rest is filled in only for the nodes that are drawn.
    folded: bool = True
    move: Move | None = None
    name: str = ""
    # Who chooses here, where max and min do not say it.
    mover: str = ""
    position: str = ""
    # What a leaf is called whose value is not known.
    unknown: str = ""
    board: Sequence[Sequence[str]] | None = None

    @property
    def number(self) -> int:
        return int(self.path.rpartition(".")[2])

    @property
    def is_leaf(self) -> bool:
        return self.kind in ("end", "estimate")

    @property
    def worth(self) -> Worth | None:
        return self.payoffs or self.value

    def branch(
        self, numbers: Sequence[int], odds: Sequence[Exact], dropped: Sequence[tuple[int, Fate]]
    ) -> None:
        """Add the children, none of them searched yet. Symmetric positions appear once."""
        prefix = "" if self.path == "root" else f"{self.path}."
        children = [
            Visit(f"{prefix}{number}", "unseen", "pruned", odds[index] if odds else None)
            for index, number in enumerate(numbers)
        ]
        if dropped:
            children += (Visit(f"{prefix}{n}", fate=why) for n, why in sorted(dropped) if why != "symmetry")
        self.children = tuple(children)

    def searched(self) -> list["Visit"]:
        return [child for child in self.children if child.fate == "searched"]

    def walk(self) -> Iterator["Visit"]:
        """The searched nodes from here down, in the order entered."""
        pending = [self]
        while pending:
            yield (visit := pending.pop())
            pending += reversed(visit.searched())


@dataclass(slots=True, eq=False)
class Cut:
    """An alpha cut: the node's value fell to alpha. A beta cut: it rose to beta."""

    kind: Literal["alpha", "beta"]
    node: Visit
    # Who is already sure of `bound`. None where the value is infinite, so that nothing can beat it.
    ancestor: Visit | None
    bound: Value

    @property
    def limit(self) -> Value:
        """The edge of the node's window. It is `bound`, unless a chance node between has rescaled it."""
        return self.node.alpha if self.kind == "alpha" else self.node.beta

    @property
    def pruned(self) -> list[Visit]:
        return [child for child in self.node.children if child.fate == "pruned"]


def too_large() -> LimitReached:
    message = f"this search is past the limit of {MAX_NODES:,} nodes for a trace"
    return LimitReached(message, hint="start later with --after, or stop sooner with --depth")


def too_deep(moves: Sequence[str]) -> LimitReached:
    return LimitReached(
        f"this play is past the limit of {MAX_DEPTH:,} moves for a trace",
        hint="if the game should be over by now, check its endings; otherwise stop sooner with --depth",
        moves=moves,
    )


def mirrored(events: Sequence[Event]) -> Iterator[Event]:
    """The same search as the opponent sees it, where payoffs are opposite."""
    for tag, first, *rest in events:
        if tag == "open":
            yield tag, {"max": "min", "min": "max"}.get(first, first), *rest
        else:
            yield tag, -first, -rest[1], -rest[0]


def tree_of(events: Iterable[Event], bounds: tuple[Exact, Exact] | None) -> Visit:
    """The root. `bounds` are those that the search used at chance nodes."""
    root = Visit("root")
    tick = budget().tick
    # For each open node, the range in which each finished child's true value is known to lie.
    stack: list[tuple[Visit, list[tuple[Value, Value]]]] = []
    unknown: tuple[Value, Value] = -inf, inf
    pruned = False
    for tag, *details in events:
        if tag == "open":
            tick(0)
            visit = stack[-1][0].children[len(stack[-1][1])] if stack else root
            visit.kind, visit.fate = details[0], "searched"
            if details[1]:
                visit.branch(*details[1:])
            visit.size = 1
            stack.append((visit, []))
            continue
        visit, ranges = stack.pop()
        known = unknown
        if tag == "payoffs":
            visit.payoffs, visit.seat = tuple(details[0]), details[1]
            visit.kind = visit.kind if visit.seat is None else "max"
        else:
            visit.value, visit.alpha, visit.beta = details
            low, high = known = _known_range(visit, ranges, bounds or unknown)
            visit.bound = "exact" if low == high else "lower" if low == visit.value else "upper"
            pruned = pruned or any(child.fate == "pruned" for child in visit.children[len(ranges) :])
        if stack:
            stack[-1][0].size += visit.size
            stack[-1][1].append(known)
    if pruned:
        _find_cuts(root)
    return root


def _known_range(
    visit: Visit, ranges: list[tuple[Value, Value]], unread: tuple[Value, Value]
) -> tuple[Value, Value]:
    """What the leaves that were read say of the true value."""
    assert visit.value is not None
    if visit.is_leaf:
        return visit.value, visit.value
    ranges = ranges + [unread for child in visit.children if child.fate == "pruned"]
    if visit.kind == "chance":
        shares = [(c.probability, r) for c, r in zip(visit.children, ranges, strict=True) if c.probability]
        return sum(p * low for p, (low, _) in shares), sum(p * high for p, (_, high) in shares)
    choose = max if visit.kind == "max" else min
    return choose(low for low, _ in ranges), choose(high for _, high in ranges)


def _find_cuts(root: Visit) -> None:
    """Hand each edge of the window down the tree, together with the ancestor that set it."""
    Source = tuple[Visit | None, Value]
    pending: list[tuple[Visit, Source, Source]] = [(root, (None, -inf), (None, inf))]
    while pending:
        visit, alpha, beta = pending.pop()
        assert visit.value is not None
        if any(child.fate == "pruned" for child in visit.children):
            fell = visit.value <= visit.alpha if visit.kind == "chance" else visit.kind == "min"
            visit.cut = Cut("alpha", visit, *alpha) if fell else Cut("beta", visit, *beta)
        for child in visit.searched():
            raised = visit.kind == "max" and child.alpha > visit.alpha
            lowered = visit.kind == "min" and child.beta < visit.beta
            below = ((visit, child.alpha) if raised else alpha, (visit, child.beta) if lowered else beta)
            pending.append((child, *below))


@dataclass(slots=True)
class Step:
    """One moment of the search. At an `update`, `child` has just become the best so far."""

    event: Literal["enter", "leaf", "update", "cut", "return"]
    node: Visit
    alpha: Value
    beta: Value
    value: Worth | None = None
    bound: Bound | None = None
    child: Visit | None = None


def steps_of(root: Visit, *, windows: bool, skip_folded: bool = False) -> Iterator[Step]:
    """The search in order of time. Minimax has no `windows` to narrow."""
    pending: list[Step | Visit] = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, Step):
            yield item
        elif item.is_leaf:
            yield Step("leaf", item, item.alpha, item.beta, item.worth, "exact")
        elif item.payoffs:
            pending += reversed(list(_within_maxn(item, skip_folded and item.folded)))
        else:
            pending += reversed(list(_within(item, windows, skip_folded and item.folded)))


def _within_maxn(visit: Visit, skip: bool) -> Iterator[Step | Visit]:
    best = None
    yield Step("enter", visit, -inf, inf)
    for child in () if skip else visit.searched():
        yield child
        assert child.payoffs
        if visit.seat is not None and (best is None or child.payoffs[visit.seat] > best):
            best = child.payoffs[visit.seat]
            yield Step("update", visit, -inf, inf, child.payoffs, None, child)
    yield Step("return", visit, -inf, inf, visit.payoffs, "exact")


def _within(visit: Visit, windows: bool, skip: bool) -> Iterator[Step | Visit]:
    alpha, beta, best = visit.alpha, visit.beta, None
    yield Step("enter", visit, alpha, beta)
    for child in () if skip else visit.searched():
        yield child
        assert child.value is not None
        maximising = visit.kind == "max"
        if visit.kind != "chance" and (
            best is None or (child.value > best if maximising else child.value < best)
        ):
            best = child.value
            if windows:
                alpha, beta = (max(alpha, best), beta) if maximising else (alpha, min(beta, best))
            bound: Bound = "lower" if maximising else "upper"
            # A bound from the wrong side says nothing of this node until its other moves are seen.
            yield Step(
                "update", visit, alpha, beta, best, bound if child.bound in ("exact", bound) else None, child
            )
    if skip and windows and visit.value is not None and visit.kind != "chance":
        # The window ends as it would have if the steps were shown.
        alpha, beta = (
            (max(alpha, visit.value), beta) if visit.kind == "max" else (alpha, min(beta, visit.value))
        )
    if visit.cut and not skip:
        yield Step("cut", visit, alpha, beta, visit.value, visit.bound)
    yield Step("return", visit, alpha, beta, visit.value, visit.bound)
