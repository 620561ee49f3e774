"""The integer form: a game as arithmetic on a few machine words. `program.py` describes the result."""
