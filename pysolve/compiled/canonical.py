"""The key that stands for a position and all its images, worked out in Python as the engines do."""

from collections.abc import Callable
from typing import Any

from .form.dag import Node, Term, needed
from .form.program import Program

_INFIX = {
    "and": " & ",
    "all": " & ",
    "or": " | ",
    "times": " * ",
    "limited": " * ",
    "left": " << ",
    "right": " >> ",
}


def canonical_form(program: Program) -> Callable[[int], int]:
    if not program.images:
        return lambda key: key
    keys = [program.key, *program.images]
    steps = needed((word for key in keys for word in key), set(program.key))
    lines = [
        "def least(key):",
        f"{_listed(program.key)} = split(key)",
        *(f"{_name(node)} = {_formula(node)}" for node in steps),
        f"return join(min({', '.join(map(_listed, keys))}))",
    ]
    scope: dict[str, Any] = {"split": program.layout.split, "join": program.layout.join}
    exec("\n    ".join(lines), scope)
    least: Callable[[int], int] = scope["least"]
    return least


def _name(term: Term) -> str:
    return f"v{term.number}" if isinstance(term, Node) else f"({term})"


def _listed(terms: tuple[Term, ...]) -> str:
    return f"[{', '.join(map(_name, terms))}]"


def _formula(node: Node) -> str:
    """Only the operations that moving and renaming values can give rise to."""
    args, data = list(map(_name, node.args)), node.data
    match node.op:
        case "not":
            return f"1 - {args[0]}"
        case "invert":
            return f"~{args[0]}"
        case "within":
            return f"{data[0]} <= {args[0]} <= {data[1]}"
        case "sum":
            return (
                f"sum([{data[1]}, {', '.join(f'{n} * {arg}' for n, arg in zip(data[0], args, strict=True))}])"
            )
        case "select":
            return f"{args[1]} if {args[0]} else {args[2]}"
        case "choice":
            return f"max(zip([{', '.join(args)}], {data}))[1]"
        case "field":
            return f"{args[0]} >> {data[0]} & {2 ** data[1].bit_length() - 1}"
        case "count":
            return f"({args[0]}).bit_count()"
        case "min" | "max":
            return f"{node.op}({', '.join(args)})"
    return _INFIX[node.op].join(args)
