"""What a block holds: columns of bytes for the native engine's entries, and JSON for any others."""

import json
import zlib
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from pysolve.model.numbers import Exact, simplest
from pysolve.tablebase.checker import Entry
from pysolve.tablebase.file import Block

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Numbers = NDArray[Any]

COLUMN_ENTRIES, LISTED_ENTRIES = 4096, 256


def column_block(
    keys: "Numbers", values: "Numbers", distances: "Numbers", key_size: int, distance_size: int
) -> Block:
    """Each key is stored as its difference in bits from the one before, and like bytes lie together."""
    import numpy

    count = len(keys)
    rows = keys.view("u1").reshape(count, -1)[:, key_size - 1 :: -1]
    columns = numpy.concatenate(
        [
            rows.T,
            values.view("u1").reshape(count, -1).T,
            distances.view("u1").reshape(count, -1).T[:distance_size],
        ]
    )
    columns[:key_size, 1:] ^= rows.T[:, :-1]
    packer = zlib.compressobj(1, strategy=zlib.Z_RLE)
    return rows[0].tobytes(), count, packer.compress(columns.tobytes()) + packer.flush()


def read_columns(
    content: bytes, count: int, key_size: int, value_size: int
) -> tuple["Numbers", "Numbers", "Numbers"]:
    """Rows of key bytes with the highest first, the values and the distances. Raises ValueError."""
    import numpy

    columns = numpy.frombuffer(content, "u1").reshape(-1, count)
    keys = numpy.bitwise_xor.accumulate(columns[:key_size], axis=1).T.copy()
    values = columns[key_size : key_size + value_size].T.copy().view(f"<i{value_size}").reshape(count)
    distances = numpy.zeros(count, "u4")
    for place, column in enumerate(columns[key_size + value_size :]):
        distances |= column.astype("u4") << 8 * place
    return keys, values, distances


def listed_block(entries: Sequence[tuple[bytes, Entry]]) -> Block:
    rows = [
        [key.hex(), list(map(write_number, entry.values)), entry.ranks, entry.choice]
        for key, entry in entries
    ]
    return entries[0][0], len(entries), zlib.compress(json.dumps(rows, separators=(",", ":")).encode())


def read_listed(content: bytes, players: int) -> dict[bytes, Entry]:
    """Raises ValueError, TypeError or ArithmeticError."""
    entries = {}
    for key, values, ranks, choice in json.loads(content):
        if not len(values) == len(ranks) == players or any(
            type(n) is not int or n < 0 for n in (*ranks, choice or 0)
        ):
            raise ValueError(key)
        entries[bytes.fromhex(key)] = Entry(tuple(map(read_number, values)), tuple(ranks), choice)
    return entries


def write_number(number: Exact) -> str:
    """In hexadecimal, which Python converts at any length."""
    return f"{number.numerator:x}" + (f"/{number.denominator:x}" if number.denominator > 1 else "")


def read_number(text: str) -> Exact:
    top, _, bottom = str(text).partition("/")
    return simplest(Fraction(int(top, 16), int(bottom, 16))) if bottom else int(top, 16)
