"""The functions on rows of numbers that `kernels/network.py` declares, as LLVM's vector instructions.

The order of every addition is fixed, so a processor's width bears on no result.
"""

from collections.abc import Callable

from .formulas import Instructions


def vector_functions(units: int) -> dict[str, Callable[[], str]]:
    """`units` is a power of two."""
    row = f"<{units} x float>"

    def load(code: Instructions, name: str) -> str:
        return code.let(f"load {row}, ptr %{name}, align 4")

    def active(code: Instructions, numbers: str) -> str:
        positive = code.let(f"fcmp ogt {row} {load(code, 'sums')}, zeroinitializer")
        return code.let(f"select <{units} x i1> {positive}, {row} {numbers}, {row} zeroinitializer")

    def lanes(code: Instructions, numbers: str, width: int, places: range | list[int]) -> str:
        mask = f"<{len(places)} x i32> <{', '.join(f'i32 {place}' for place in places)}>"
        return code.let(f"shufflevector <{width} x float> {numbers}, <{width} x float> poison, {mask}")

    def define(header: str, code: Instructions, result: str = "void") -> str:
        return "\n".join([f"define internal {header} alwaysinline {{", *code.lines, f"ret {result}", "}"])

    def add_scaled() -> str:
        code = Instructions()
        factor = code.let("fptrunc double %factor to float")
        one = code.let(f"insertelement <1 x float> poison, float {factor}, i32 0")
        scaled = code.let(f"fmul {row} {load(code, 'row')}, {lanes(code, one, 1, [0] * units)}")
        total = code.let(f"fadd {row} {load(code, 'start')}, {scaled}")
        code.do(f"store {row} {total}, ptr %target, align 4")
        return define("void @add_scaled(ptr %target, ptr %start, ptr %row, double %factor)", code)

    def rectified_dot() -> str:
        code, width = Instructions(), units
        terms = code.let(f"fmul {row} {active(code, load(code, 'sums'))}, {load(code, 'row')}")
        while half := width // 2:
            low, high = (lanes(code, terms, width, range(start, start + half)) for start in (0, half))
            terms, width = code.let(f"fadd <{half} x float> {low}, {high}"), half
        total = code.let(f"fpext float {code.let(f'extractelement <1 x float> {terms}, i32 0')} to double")
        return define("double @rectified_dot(ptr %sums, ptr %row)", code, f"double {total}")

    def where_active() -> str:
        code = Instructions()
        code.do(f"store {row} {active(code, load(code, 'row'))}, ptr %target, align 4")
        return define("void @where_active(ptr %target, ptr %sums, ptr %row)", code)

    return {function.__name__: function for function in (add_scaled, rectified_dot, where_active)}
