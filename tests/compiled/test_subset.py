"""The same text under CPython and as machine code, and what is refused."""

import importlib.util
import mmap
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pysolve.compiled.native import subset
from pysolve.compiled.native.kernel import Kernel
from pysolve.compiled.native.lowering.expressions import OutsideSubset
from pysolve.compiled.native.subset import Struct, f32, i8, i16, i32, size_of, u8, u16, u32, u64, view

HEAD = """import math
from pysolve.compiled.native.subset import *
class Wide(Unsigned): bits = constant("BITS", 128)
"""
MODES = ["python", "quick", "fast", "full"]


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / f"kernel{len(list(tmp_path.iterdir()))}.py"
        path.write_text(HEAD + text)
        spec = importlib.util.spec_from_file_location(path.stem, path)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    return load


def assert_agree(module, cases, modes=MODES, **constants):
    """`cases` has the arguments for each function. What raises under CPython is undefined, and left out."""
    kernel, expected = Kernel(module, "python", constants), {}
    for name, arguments in cases.items():
        for args in arguments:
            try:
                expected[name, args] = kernel[getattr(module, name)](*args)
            except (ZeroDivisionError, ValueError, OverflowError):
                continue
    assert {name for name, _ in expected} == cases.keys()
    for mode in modes[1:]:
        kernel.compile(mode)
        for (name, args), result in expected.items():
            assert kernel[getattr(module, name)](*args) == result, (mode, getattr(module, name).__doc__, args)


def some_int(chooser):
    edges = [0, 1, -1, 2, 63, 64, 65, 127, 128, 191, 192, 2**31, -(2**31), 2**32, 2**63 - 1, 1 - 2**63]
    bits = chooser.choice([3, 7, 33, 63])
    return chooser.choice(edges) if chooser.random() < 0.4 else chooser.randrange(1 - 2**bits, 2**bits)


def formulas(load, texts, kind="int"):
    template = '@export\ndef f{0}(a: {2}, b: {2}) -> {2}:\n    "{1}"\n    return {1}\n'
    return load("".join(template.format(number, text, kind) for number, text in enumerate(texts)))


def assert_formulas_agree(load, texts, pick, kind="int", modes=MODES, **constants):
    chooser = random.Random(0)
    pairs = [(pick(chooser), pick(chooser)) for _ in range(60)]
    cases = {f"f{number}": pairs for number in range(len(texts))}
    assert_agree(formulas(load, texts, kind), cases, modes, **constants)


def test_signed_arithmetic(load):
    texts = [
        *(f"i64(a {op} b)" for op in ["+", "-", "*", "//", "%", "&", "|", "^"]),
        *(f"a {op} b" for op in ["<", "<=", "==", "!=", ">", ">="]),
        *(f"{narrow}(a)" for narrow in ["i8", "u8", "i16", "u16", "i32", "u32", "bool"]),
        *(f"{count}(a)" for count in ["popcount", "leading_zeros", "trailing_zeros", "abs"]),
        *["a >> (b & 127)", "i64(a << (b & 127))", "a >> 64", "i64(a << 64)", "a // 8", "a % -8", "-a", "~a"],
        *["min(a, b, 5)", "max(a, b)", "-5 < a <= b", "not a", "(a > 0) + (b > 0)", "(a > 0) ^ (b > 0)"],
        *["b != 0 and a // b > 1", "a if a and not b & 1 or b > 64 else b", "(3, -5, 7)[a % 3]", "-(a > b)"],
    ]
    assert_formulas_agree(load, texts, some_int)


@pytest.mark.parametrize("bits", [64, 128, 192, 320])
def test_unsigned_arithmetic(load, bits):
    x, y = "(Wide(a) * K)", "(Wide(b) * K ^ Wide(u64(a)))"
    wide = [f"{x} {op} {y}" for op in "+-*&|^"] + [f"-{x}", f"~{x}", f"b - {x}", f"{x} + b", f"{x} & -2"]
    wide += [f"{x} << (b & 511)", f"{x} >> (b & 511)", f"{x} << 64", f"min({x}, {y})", f"max({x}, {y})"]
    wide += [f"{x} // Wide(b)", f"{x} % 10", f"{x} % b"] * (bits == 64)
    texts = [f"i64({text}) ^ i64(({text}) >> {bits - 61})" for text in wide]
    texts += [f"{x} < {y}", f"{x} >= {y}", "Wide(a) == Wide(u64(a))", f"{x} > 1", f"not {x}", f"u8({x})"]
    texts += [
        f"{count}(Wide(u64(a)) << (b & 255))" for count in ["popcount", "leading_zeros", "trailing_zeros"]
    ]
    texts = [text.replace("K", str(3**250)) for text in texts]
    assert_formulas_agree(load, texts, some_int, modes=MODES[:3], BITS=bits)


def test_wrapping_is_as_in_c(load):
    module = formulas(load, ["i64(u64(a) * u64(b) >> 1)", "i8(a) + u8(b)", "i64(Wide(a) >> b)"])
    for mode in ["python", "fast"]:
        kernel = Kernel(module, mode)
        assert kernel[module.f0](-1, 3) == 0x7FFF_FFFF_FFFF_FFFE
        assert kernel[module.f1](200, -1) == -56 + 255
        assert kernel[module.f2](-1, 120) == 255


def test_floats(load):
    texts = ["a + b", "a - 2 * b", "a / b", "-a", "abs(a)", "max(a, 0)  + min(a, b) + 0.0", "math.sqrt(a)"]
    texts += ["f32(a)", "float(int(a))", "a if a < b else 0.5", "float(a != b)", "float(u64(int(a)))"]
    texts += ["math.exp(a)", "math.log(a)", "a * int(b)", "(0.5, 1.5)[a > 0]"]
    assert_formulas_agree(load, texts, lambda chooser: chooser.uniform(-9, 9), "float")


def random_formula(chooser, depth):
    if depth == 0:
        return chooser.choice(["a", "b", "a", "b", f"({some_int(chooser)})"])
    one, two, three = (random_formula(chooser, chooser.randrange(depth)) for _ in range(3))
    op = chooser.choice(["+", "-", "*", "&", "|", "^"])
    return chooser.choice(
        [
            f"i64({one} {op} {two})",
            f"i64({one} {chooser.choice(['//', '%'])} ({two} & -2 | 2))",
            f"i64({one} {chooser.choice(['<<', '>>'])} ({two} & 127))",
            f"i64((Wide({one}) {op} Wide(u64({two}))) >> ({three} & 255))",
            f"({one} if {two} < {three} else {two})",
            f"{chooser.choice(['i8', 'u16', 'i32', 'popcount'])}({one})",
        ]
    )


def test_generated_formulas(load):
    chooser = random.Random(1)
    assert_formulas_agree(load, [random_formula(chooser, 4) for _ in range(40)], some_int)


CONTROL = """
STEPS = ((1, 2), (3, 4), (5, 6), (7, 8))

class Point(Struct):
    tag: u8
    x: int
    seen: bool

    def move(self, by: int = 1) -> None:
        self.x += by
        self.tag -= 1

def ackermann(m: int, n: int) -> int:
    if m == 0:
        return n + 1
    return ackermann(m - 1, ackermann(m, n - 1) if n else 1)

@inline
def split(n: int) -> tuple[int, bool]:
    return n // 2, n % 2 == 1

@export
def loops(a: int, b: int) -> int:
    total = last = 0
    for last in range(a, b, 2 if a < b else -3):
        if last % 5 == 0:
            continue
        for i in range(last):
            if i > 4:
                break
            i *= 2
            total += i
        b = 0
    for one, other in STEPS:
        if one == a:
            continue
        elif other == a:
            break
        total = 3 * total + one
    while True:
        total, odd = split(total)
        if odd or not total:
            return total + last + ackermann(2, a % 4)

@export
def memory(a: int, b: int) -> int:
    total: int = 0
    for _ in range(2):
        points, spare = local(Point, 4), Point()
        points[1].move(a)
        points[1].move()
        points[2] = points[1]
        alias = points[2:][0]
        alias.move(by=b)
        alias.seen = a < b
        spare.x += points[1].x
        a, b = b, a
        total = 7 * total + spare.x + points[2].x * points[2].tag + alias.seen
        total += view(u8, points)[size_of(Point)]
    if Wide.bits > 128:
        return [total]
    return total
"""


def test_control_flow_structs_and_locals(load):
    pairs = [(a, b) for a in range(-3, 14) for b in (-8, 0, 5, 17)]
    assert_agree(load(CONTROL), {"loops": pairs, "memory": pairs})


def test_a_local_array_of_many_pages(load):
    module = load("""
@export
def primes(limit: int) -> int:
    struck, count = local(bool, 30_000), 0
    for n in range(2, limit):
        if not struck[n]:
            count += 1
            for multiple in range(n * n, limit, n):
                struck[multiple] = True
    return count
""")
    for mode in MODES[1:]:
        assert Kernel(module, mode)[module.primes](10_000) == 1229


@pytest.mark.parametrize("mode", ["python", "quick"])
def test_arguments_from_python_take_their_declared_types(load, mode):
    module = load("@export\ndef f(a: u64, b: int = 2**64 - 1) -> u64:\n    return a - 1 + b // 2\n")
    assert Kernel(module, mode)[module.f](0) == 2**64 - 2


def test_structs_are_laid_out_as_numpy_aligns_them():
    class Row(Struct):
        a: u8
        b: i32
        c: i16
        d: u64
        e: f32

    rows = np.zeros(2, np.dtype("u1,i4,i2,u8,f4", align=True))
    row = view(Row, rows)[1]
    row.a, row.b, row.c, row.d, row.e = 257, -2, 3, u64(-1), 0.5
    assert size_of(Row) == rows.itemsize
    assert rows[1].tolist() == (1, -2, 3, 2**64 - 1, 0.5)


@pytest.mark.parametrize(
    "element, dtype", [(i8, "i1"), (u8, "u1"), (i16, "i2"), (u16, "u2"), (i32, "i4"), (u32, "u4")]
)
def test_narrow_arrays_wrap_as_numpy_does(load, element, dtype):
    module = load(f"""
@export
def triple(array: Array[{element.__name__}], count: int) -> int:
    total = 0
    for i in range(count):
        array[i] *= 3
        total += atomic_add(array, i, -7)
        total += compare_and_swap(array, i, array[i] + 2**32, array[i] + 1)
    return total
""")
    kernel = Kernel(module)
    for mode in MODES:
        kernel.compile(mode)
        numbers = np.random.default_rng(0).integers(0, 2**32, 50).astype(dtype)
        tripled = numbers * np.array(3, dtype)
        less = tripled - np.array(7, dtype)
        total = kernel[module.triple](view(element, numbers), 50)
        assert total == sum(tripled.tolist()) + sum(less.tolist())
        assert numbers.tolist() == (less + np.array(1, dtype)).tolist()


@pytest.mark.parametrize("mode, rounds", [("python", 200), ("fast", 200_000)])
def test_threads_lose_no_update(load, mode, rounds):
    module = load("""
@export
def count(cells: Array[int], thread: int, rounds: int) -> None:
    atomic_or(cells, 3, 1 << thread)
    atomic_and(cells, 4, ~(1 << thread))
    for _ in range(rounds):
        atomic_add(cells, 0, 1)
        while compare_and_swap(cells, 1, 0, 1):
            pass
        cells[2] += 1
        atomic_store(cells, 1, atomic_load(cells, 1) - 1)
""")
    cells, count = np.array([0, 0, 0, 0, 15], np.int64), Kernel(module, mode)[module.count]
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda thread: count(view(int, cells), thread, rounds), range(3)))
    assert cells.tolist() == [3 * rounds, 0, 3 * rounds, 7, 8]


def test_python_runs_while_machine_code_does(load):
    module = load("""
@export
def wait(flags: Array[int]) -> bool:
    atomic_store(flags, 0, 1)
    for _ in range(10**10):
        if atomic_load(flags, 1):
            return True
    return False
""")
    flags = subset.local(int, 2)
    with ThreadPoolExecutor(1) as threads:
        answered = threads.submit(Kernel(module)[module.wait], flags)
        while not flags[0] and not answered.done():
            pass
        flags[1] = 1
        assert answered.result()


def test_keys_in_a_mapped_file_and_what_cpython_checks(load, tmp_path):
    module = load("@export\ndef get(keys: Array[Wide], i: int) -> Wide:\n    return keys[i]\n")
    kernel = Kernel(module, constants={"BITS": 192})
    get, path = kernel[module.get], tmp_path / "keys"
    path.write_bytes(bytes(24) + (3**120).to_bytes(24, "little"))
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
        keys = view(kernel[module.Wide], mapped)
        assert get(keys, i=1) == 3**120
        with pytest.raises(TypeError, match=r"this kernel's Array\[Wide\]"):
            get(view(module.Wide, bytearray(48)), 1)
        with pytest.raises(TypeError, match="read-only"):
            keys[0] = 1
        kernel.compile("python")
        for index in (2, -1):
            with pytest.raises(IndexError):
                get(keys, index)
        del keys


@pytest.mark.parametrize(
    "body, reason",
    [
        ("return [a][0]", r"`\[a\]` is not in the subset"),
        ("print(a)", r"`print\(a\)` is not in the subset"),
        ("raise ValueError", "`raise ValueError` is not in the subset"),
        ("a = 'text'", "`'text'` is not in the subset"),
        ("a = 1.5", "expected int, not float"),
        ("key = 1", "expected Wide, not int"),
        ("a = b; b = 1", "b is used before it is set"),
        ("a = unknown", "unknown is not defined"),
        ("a = a / 2", "does not take int"),
        ("a = a + 2**63", "does not fit an int"),
        ("a = 1 // 0", "by zero"),
        ("a = a << -1", "negative shift"),
        ("a = a << u64(a)", "expected int, not u64"),
        ("a = a or 1", "only bools"),
        ("a = a in (1, 2)", "comparison is not in the subset"),
        ("a = key < a", "convert the int to Wide"),
        ("a = key == -1", "convert the int to Wide"),
        ("a = int(key)", "use i64"),
        ("key = key + u64(a)", "Wide and u64 cannot be combined"),
        ("key = key % 3", "too wide to divide"),
        ("a = a.size", "int has no field size"),
        ("a = a[0]", "expected an array, not int"),
        ("local(int, a)", "fixed at compile time"),
        ("local(str, 1)", "str cannot be kept in memory"),
        ("atomic_add(local(Wide, 1), 0, key)", "needs an array of integers"),
        ("popcount(a, a)", "too many"),
        ("f(a)", "missing a required argument: 'key'"),
        ("b: u8 = a", "u8 is only for memory"),
        ("a, b = a", "expected a tuple of 2"),
        ("for b in local(int, 2): pass", "goes over a range"),
        ("return", "returns a value"),
    ],
)
def test_text_outside_the_subset_is_refused_with_its_place(load, body, reason):
    module = load(f"@export\ndef f(a: int, key: Wide) -> int:\n    {body}\n    return a\n")
    with pytest.raises(OutsideSubset, match=rf"kernel0\.py:6: .*{reason}"):
        Kernel(module)


@pytest.mark.parametrize(
    "text, reason",
    [
        ("def f(a) -> int: return a", "a of f needs a type"),
        ("def f(a: int): return a", "needs a return type"),
        ("def f(*a: int) -> None: pass", "fixed number"),
        ("def f(a: str) -> None: pass", "str is not a type"),
        ("def f() -> tuple[int, int]: return 1, 2", "cannot take or return a tuple"),
        ("def f(a: int) -> int:\n    if a: return a", "without returning a value"),
    ],
)
def test_faulty_functions_are_refused(load, text, reason):
    with pytest.raises(OutsideSubset, match=rf"kernel0\.py:[45]: .*{reason}"):
        Kernel(load(f"@export\n{text}\n"))
