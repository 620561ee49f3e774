"""From the subset of Python to LLVM text. Every variable is an alloca, which SROA then removes."""
