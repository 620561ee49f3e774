"""The subset of Python in which kernels are written, as CPython runs it. See docs/native.md."""

from .atomics import atomic_add, atomic_and, atomic_load, atomic_or, atomic_store, compare_and_swap
from .marks import constant, export, external, inline
from .memory import Array, Struct, local, prefetch, size_of, view
from .numbers import (
    Unsigned,
    f32,
    i8,
    i16,
    i32,
    i64,
    leading_zeros,
    popcount,
    trailing_zeros,
    u8,
    u16,
    u32,
    u64,
)

__all__ = [
    "Array",
    "Struct",
    "Unsigned",
    "atomic_add",
    "atomic_and",
    "atomic_load",
    "atomic_or",
    "atomic_store",
    "compare_and_swap",
    "constant",
    "export",
    "external",
    "f32",
    "i8",
    "i16",
    "i32",
    "i64",
    "inline",
    "leading_zeros",
    "local",
    "popcount",
    "prefetch",
    "size_of",
    "trailing_zeros",
    "u8",
    "u16",
    "u32",
    "u64",
    "view",
]
