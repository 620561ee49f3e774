"""Formulas as LLVM instructions. Every term is an i64, and LLVM narrows the truth values itself."""

from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce

from ..form.dag import Node, Term, needed

# Those that a game's functions may use.
INTRINSICS = {
    "smax.i64": "declare i64 @llvm.smax.i64(i64, i64)",
    "smin.i64": "declare i64 @llvm.smin.i64(i64, i64)",
    "ctpop.i64": "declare i64 @llvm.ctpop.i64(i64)",
    "cttz.i64": "declare i64 @llvm.cttz.i64(i64, i1)",
}
_FOLDS = {
    "and": "and",
    "all": "and",
    "or": "or",
    "times": "mul",
    "limited": "mul",
    "left": "shl",
    "right": "ashr",
}


class Instructions:
    """The body of one function."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.block = "entry"
        self._names = 0

    def fresh(self) -> str:
        self._names += 1
        return f"n{self._names}"

    def do(self, instruction: str) -> None:
        self.lines.append(f"  {instruction}")

    def let(self, instruction: str) -> str:
        name = f"%{self.fresh()}"
        self.do(f"{name} = {instruction}")
        return name

    def start(self, label: str) -> None:
        self.lines.append(f"{label}:")
        self.block = label

    def binary(self, instruction: str, one: str | int, other: str | int) -> str:
        return self.let(f"{instruction} i64 {one}, {other}")

    def select(self, test: str, one: str | int, other: str | int) -> str:
        return self.let(f"select i1 {test}, i64 {one}, i64 {other}")

    def floor_divide(self, top: str, bottom: str, remainder: bool) -> str:
        """The machine rounds towards zero, and Python and the rule language round down."""
        bottom = self.select(self.binary("icmp eq", bottom, 0), 1, bottom)
        rest = self.binary("srem", top, bottom)
        signs_differ = self.binary("icmp slt", self.binary("xor", rest, bottom), 0)
        too_high = self.let(f"and i1 {signs_differ}, {self.binary('icmp ne', rest, 0)}")
        if remainder:
            return self.binary("add", rest, self.select(too_high, bottom, 0))
        return self.binary("sub", self.binary("sdiv", top, bottom), self.select(too_high, 1, 0))


class Function(Instructions):
    """`known` has the values that the current instruction may use."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.tables: dict[tuple[int, ...], str] = {}
        self.known: ChainMap[Node, str] = ChainMap()
        self._floods: dict[str, list[str]] = {}

    @contextmanager
    def scope(self) -> Iterator[None]:
        """For code that may not run, so that nothing after it uses its values."""
        self.known = self.known.new_child()
        yield
        self.known = self.known.parents

    def test(self, term: Term) -> str:
        return self.binary("icmp ne", self.value(term), 0)

    def value(self, term: Term) -> str:
        if isinstance(term, int):
            return str(term)
        if term not in self.known:
            for node in needed([term], self.known):
                self.known[node] = self._compute(node, [self.value(arg) for arg in node.args])
        return self.known[term]

    def _compute(self, node: Node, args: list[str]) -> str:
        data = node.data
        match node.op:
            case "not" | "invert":
                return self.binary("xor", args[0], 1 if node.op == "not" else -1)
            case "within":
                inside = self.binary(
                    "icmp ule", self.binary("sub", args[0], data[0]), _wrapped(data[1] - data[0])
                )
                return self.let(f"zext i1 {inside} to i64")
            case "sum":
                result = str(_wrapped(data[1]))
                for arg, factor in zip(args, data[0], strict=True):
                    term = arg if factor == 1 else self.binary("mul", arg, _wrapped(factor))
                    result = self.binary("add", result, term)
                return result
            case "min" | "max":
                return self.let(f"call i64 @llvm.s{node.op}.i64(i64 {args[0]}, i64 {args[1]})")
            case "select":
                return self.select(self.test(node.args[0]), args[1], args[2])
            case "choice":
                result = str(data[0])
                for condition, value in zip(node.args[1:], data[1:], strict=True):
                    result = self.select(self.test(condition), value, result)
                return result
            case "field":
                return self.binary(
                    "and", self.binary("ashr", args[0], data[0]), 2 ** data[1].bit_length() - 1
                )
            case "count":
                return self.let(f"call i64 @llvm.ctpop.i64(i64 {args[0]})")
            case "lookup":
                table = self.tables.setdefault(data, f"@{self.name}.table{len(self.tables)}")
                return self.let(f"load i64, ptr {self.let(f'getelementptr i64, ptr {table}, i64 {args[0]}')}")
            case "quotient" | "remainder":
                return self.floor_divide(args[0], args[1], remainder=node.op == "remainder")
            case "flood":
                return self._flood(node, args)
            case "flooded":
                return self._floods[args[0]][int(data)]
        return reduce(lambda one, other: self.binary(_FOLDS[node.op], one, other), args)

    def _flood(self, node: Node, args: list[str]) -> str:
        count = len(args) // 2
        before, loop, done = self.block, self.fresh(), self.fresh()
        grown = [f"%{self.fresh()}" for _ in range(count)]
        self.do(f"br label %{loop}")
        self.start(loop)
        old = [
            self.let(f"phi i64 [{seed}, %{before}], [{new}, %{loop}]")
            for seed, new in zip(args, grown, strict=False)
        ]
        spread = list(old)
        for start, end, places, mask in node.data:
            moved = self.binary(
                "lshr" if places < 0 else "shl", self.binary("and", old[start], mask), abs(places)
            )
            spread[end] = self.binary("or", spread[end], moved)
        changed = "0"
        for word in range(count):
            self.do(f"{grown[word]} = and i64 {spread[word]}, {args[count + word]}")
            changed = self.binary("or", changed, self.binary("xor", grown[word], old[word]))
        self.do(f"br i1 {self.binary('icmp ne', changed, 0)}, label %{loop}, label %{done}")
        self.start(done)
        self._floods[loop] = grown
        return loop


def _wrapped(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63
