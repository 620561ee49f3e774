"""The native engine: the integer form as machine code, made by llvmlite."""
