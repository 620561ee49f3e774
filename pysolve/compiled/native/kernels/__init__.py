"""Algorithms in the subset of Python that is lowered to LLVM. Each kernel gets its own copy of them."""
