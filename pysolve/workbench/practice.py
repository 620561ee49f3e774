"""Alpha-beta by hand: the tree to fill in, and what is wrong with what has been filled in so far."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import inf
from typing import Any

from pysolve.model.errors import NotApplicable
from pysolve.model.numbers import Value
from pysolve.model.trace import Visit
from pysolve.render.narration import cut_sentence, number, window
from pysolve.workbench.document import given

MAX_NODES = 64
_FIELDS = ("alpha", "beta", "value")
_LONGEST_NUMBER = 30
Verdict = tuple[bool, str]


def exercise(root: Visit) -> dict[str, Any]:
    """The whole tree, with nothing that the search found."""
    if root.folded and not root.is_leaf:
        message = f"this tree has over {MAX_NODES} nodes, which is too many to work by hand"
        raise NotApplicable(message, hint="give a depth, make some moves first, or open a .tree example")
    if root.kind == "chance":
        raise NotApplicable("practice is for trees without chance", hint="Search steps through this one")
    return {
        "path": root.path,
        "kind": "leaf" if root.is_leaf else root.kind,
        "move": root.move,
        "value": number(root.value) if root.is_leaf else None,
        "children": list(map(exercise, _children(root))),
    }


def marked(root: Visit, answers: Mapping[str, Any]) -> dict[str, Any]:
    """`answers` has, by path, `alpha`, `beta` and `value` as typed, and whether the move there is `cut`."""
    typed = {path: given(answers, path, dict, {}) for path in answers}
    verdicts: dict[tuple[str, str], Verdict] = {}
    due = set()
    for parent, visit in _walk(None, root):
        entry = typed.get(visit.path, {})
        searched = visit.fate == "searched"
        for name in () if visit.is_leaf else _FIELDS:
            due |= {(visit.path, name)} if searched else set()
            if text := given(entry, name, str, "").strip():
                verdicts[visit.path, name] = _field(parent, visit, name, text)
        if parent and parent.fate == "searched" and not searched:
            due.add((visit.path, "cut"))
        if parent and entry.get("cut"):
            verdicts[visit.path, "cut"] = _cut(parent, visit, typed)
    right = {key for key, (ok, _) in verdicts.items() if ok}
    return {
        "marks": [
            {"path": path, "field": name, "ok": ok, "says": says}
            for (path, name), (ok, says) in verdicts.items()
        ],
        "left": len(due - right),
        "done": due <= right and len(right) == len(verdicts),
    }


def _children(visit: Visit) -> list[Visit]:
    return [child for child in visit.children if child.fate in ("searched", "pruned")]


def _walk(parent: Visit | None, visit: Visit) -> Iterator[tuple[Visit | None, Visit]]:
    yield parent, visit
    for child in _children(visit):
        yield from _walk(visit, child)


def _field(parent: Visit | None, visit: Visit, name: str, text: str) -> Verdict:
    if visit.fate != "searched":
        return False, "The search never gets here. Look for a cut above this node."
    value = _number(text)
    if value is None:
        return False, "Write a number, inf or -inf."
    if name == "value":
        return _value(visit, value)
    if value == getattr(visit, name):
        return True, ""
    letter, owner, best = ("α", "max", "greatest") if name == "alpha" else ("β", "min", "least")
    if parent is None:
        return False, "The root is entered with nothing known, so its window is [-∞,∞]."
    if parent.kind != owner:
        return False, f"A {parent.kind} node hands {letter} down just as it got it."
    return (
        False,
        f"On entry, {letter} is the {best} of the parent's own {letter} and its earlier moves' values.",
    )


def _value(visit: Visit, value: Value) -> Verdict:
    assert visit.value is not None
    if value == visit.value:
        return True, ""
    if value == min(max(visit.value, visit.alpha), visit.beta):
        return (
            True,
            f"Right for fail-hard alpha-beta. Fail-soft returns the best value seen, {number(visit.value)}.",
        )
    best = "greatest" if visit.kind == "max" else "least"
    unread = " Not all of its moves are searched." * bool(visit.cut)
    return False, f"A {visit.kind} node returns the {best} value that its searched moves return.{unread}"


def _cut(parent: Visit, visit: Visit, typed: Mapping[str, Mapping[str, Any]]) -> Verdict:
    if parent.fate != "searched":
        return True, "This move lies below another cut, so it is not searched either."
    if visit is parent.children[0]:
        return False, "A node's first move is always searched: nothing is known yet that could cut it."
    if visit.fate == "searched":
        return (
            False,
            f"Not justified: the window here is still {window(visit.alpha, visit.beta)}, with α < β.",
        )
    assert parent.cut
    edge, letter = ("alpha", "α") if parent.cut.kind == "alpha" else ("beta", "β")
    # A cut that happens to be right proves nothing until the bound that it rests on is there.
    if _number(given(typed.get(parent.path, {}), edge, str, "")) != getattr(parent, edge):
        return (
            False,
            f"Not justified yet: a cut at a {parent.kind} node rests on its {letter}, so fill that in.",
        )
    sentence = cut_sentence(parent.cut)
    return True, sentence[0].upper() + sentence[1:]


def _number(text: str) -> Value | None:
    text = (
        text.strip().lower().replace("−", "-").replace("∞", "inf").replace("infinity", "inf").lstrip("≤≥<>= ")
    )
    if text.lstrip("+-") == "inf":
        return -inf if text.startswith("-") else inf
    try:
        return None if "e" in text or len(text) > _LONGEST_NUMBER else Fraction(text)
    except (ValueError, ZeroDivisionError):
        return None
