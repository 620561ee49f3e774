"""Retrograde analysis in machine code: the Python that drives `kernels/retrograde.py` and its like."""
