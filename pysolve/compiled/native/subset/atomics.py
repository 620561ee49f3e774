"""Atomic operations on an element of an array of integers, of at most 64 bits.

A load acquires and a store releases. The others do both, and give the value that they found.
"""

import threading
from typing import SupportsIndex, TypeVar

from .memory import Array
from .numbers import u64

N = TypeVar("N", int, u64)
_LOCK = threading.Lock()


def atomic_load(array: Array[N], index: SupportsIndex) -> N:
    with _LOCK:
        return array[index]


def atomic_store(array: Array[N], index: SupportsIndex, value: N) -> None:
    with _LOCK:
        array[index] = value


def atomic_add(array: Array[N], index: SupportsIndex, value: N) -> N:
    with _LOCK:
        found = array[index]
        array[index] = found + value
        return found


def atomic_or(array: Array[N], index: SupportsIndex, value: N) -> N:
    with _LOCK:
        found = array[index]
        array[index] = found | value
        return found


def atomic_and(array: Array[N], index: SupportsIndex, value: N) -> N:
    with _LOCK:
        found = array[index]
        array[index] = found & value
        return found


def compare_and_swap(array: Array[N], index: SupportsIndex, expected: N, value: N) -> N:
    """Store the value if the element is as expected."""
    with _LOCK:
        found = array[index]
        if found == array._element(expected):
            array[index] = value
        return found
