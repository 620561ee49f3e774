"""The types that operators and built-in functions take and give."""

from collections.abc import Sequence

from ..syntax import Syntax
from ..types import (
    BOOL,
    INT,
    BagType,
    EnumType,
    ListType,
    SetType,
    TupleType,
    Type,
    describe,
    element_of,
    is_vector,
    unify,
)

_USES = {
    "+": "+ adds two numbers, two tuples of numbers, two bags or two lists",
    "**": "** raises a number to a power",
    "-": "- subtracts two numbers, two tuples of numbers, two sets or two bags",
    "*": "* multiplies a number by a number or by a tuple of numbers",
    "neg": "- negates a number or a tuple of numbers; `not` negates a Bool",
    "//": "// divides two numbers",
    "%": "% gives the remainder of two numbers",
    "..": "a range runs between two numbers, as in 1..N",
    "|": "| joins two sets with the same kind of element",
    "&": "& intersects two sets with the same kind of element",
    "in": "`in` takes an element and a set or bag of such elements",
    "abs": "abs takes one number",
    "grid": "grid takes a width and a height, as in grid(3, 3)",
    "next": "next takes one player",
    "count": "count takes one set or bag, or `x for x in S if ...`",
    "sum": "sum takes one set or bag of numbers, or `n for n in S`; to count, use count(x for x in S if ...)",
    "reach": "reach takes a set of seeds, a set of (from, to) pairs and the set to stay within",
    **{name: f"{name} takes one set or bag, or several values of one type" for name in ("min", "max")},
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), "only values of one type can be compared"),
}


def result_type(op: str, operands: Sequence[Type], players: EnumType, where: Syntax) -> Type:
    result = _result(op, operands, players)
    if result is None:
        sign = "-" if op == "neg" else op
        message = f"cannot apply `{sign}` to {' and '.join(map(describe, operands))}"
        raise where.error(message, _likely_slip(op, operands) or _USES[op])
    return result


def _result(op: str, operands: Sequence[Type], players: EnumType) -> Type | None:
    both = unify(*operands) if len(operands) == 2 else None
    match op, operands:
        case "+" | "-", _ if both and (is_vector(both) or isinstance(both, BagType)):
            return both
        case "+", _ if isinstance(both, ListType):
            return both
        case "-" | "|" | "&", _ if isinstance(both, SetType):
            return both
        case "*", (left, right) if INT in operands and is_vector(left) and is_vector(right):
            return right if left == INT else left
        case "neg", (only,) if is_vector(only):
            return only
        case "//" | "%" | "**", _ if both == INT:
            return INT
        case "..", _ if both == INT:
            return SetType(INT)
        case "grid", _ if both == INT:
            return SetType(TupleType((INT, INT)))
        case "==" | "!=" | "<" | "<=" | ">" | ">=", _ if both:
            return BOOL
        case "in", (element, SetType(wanted) | BagType(wanted) | ListType(wanted)) if unify(element, wanted):
            return BOOL
        case "abs", (only,) if only == INT:
            return INT
        case "next", (only,) if only == players:
            return players
        case "count", (SetType() | BagType() | ListType(),):
            return INT
        case "sum", (SetType(element) | BagType(element),) if unify(element, INT):
            return INT
        case "min" | "max", (SetType(element) | BagType(element),):
            return element
        case "reach", (seeds, links, inside) if isinstance(region := unify(seeds, inside), SetType):
            point = region.element
            return region if unify(links, SetType(TupleType((point, point)))) else None
    return None


def _likely_slip(op: str, operands: Sequence[Type]) -> str | None:
    if len(operands) != 2:
        return None
    left, right = operands
    sets, bags = (sum(isinstance(operand, kind) for operand in operands) for kind in (SetType, BagType))
    if op in ("+", "==", "!=") and isinstance(left, ListType) != isinstance(right, ListType):
        return "a list is written list(a, b), even with one item or none"
    if op == "-" and left == INT and isinstance(right, SetType):
        return "`..` binds more loosely than `-`, so write (1..4) - S"
    if op in ("|", "&") and BOOL in operands:
        return f"write `{'or' if op == '|' else 'and'}` for conditions"
    if op == "+" and isinstance(left, SetType):
        return "sets are joined with |, as in S | {x}"
    if op in ("|", "&") and bags:
        return "bags are joined with +, as in heaps + [n]"
    if op == "in" and sets == 2:
        return "to ask whether one set lies inside another, write <="
    if op != "in" and sets == bags == 1:
        return "{...} is a set and [...] is a bag; {x for x in B} and [x for x in S] convert"
    if op == "in" and element_of(element_of(right)) == left == INT:
        return "a range is a set already: write 1..3, not {1..3} or [1..3]"
    if op not in ("in", "|", "&") and left == SetType(INT) and right == INT:
        return "a set of one is written {x}, and a range 1..3, not {1..3} or [1..3]"
    if op == "|" and sets == 2 and isinstance(element_of(left), EnumType):
        return "a set has one kind of element; for a board, write state marks[Player]: set of Cell = {}"
    if op != "in" and (element_of(left) == right or element_of(right) == left):
        return "put the element in brackets: {x} is a set of one, and [x] a bag of one"
    if op in ("+", "-", "*") and BOOL in operands:
        return "a Bool is not a number; write (if c then 1 else 0)"
    return None
