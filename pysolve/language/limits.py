"""The sizes past which a .game file is refused. docs/language.md lists them."""

from pysolve.model.errors import InputError, Location

MAX_CHARACTERS = 1_000_000
# Operators, calls and blocks inside one another, counted through the defs that are called.
MAX_DEPTH = 64
# Arguments of a move, and the `for` loops around one statement of its body.
MAX_LOOPS = 16
# The `if` and its `elif`s.
MAX_ARMS = 500
MAX_INTEGER = 10**18
# Elements of a range, a grid or a constant set, and the capacity of a bag.
MAX_ELEMENTS = 1_000_000
# Cells of all the state variables together.
MAX_CELLS = 100_000
# Numbers, names and brackets in the type of one value.
MAX_TYPE_SIZE = 64
MAX_PLAYERS = 64
# Cells along one side of a board that is drawn.
MAX_BOARD_SIDE = 40
MAX_USED_FILES = 64
# What one player may earn or lose along the way.
MAX_EARNED = 10**9
# Steps to work out all the constants of a file.
MAX_CONSTANT_STEPS = 20_000_000
# Steps of one rule in one position, as far as its constant sets tell.
MAX_RULE_STEPS = 100_000_000
# Combinations of the declared symmetries.
MAX_SYMMETRIES = 5_040


def too_deep(where: Location) -> InputError:
    hint = "write it with fewer operators, calls and blocks inside one another"
    return InputError(f"this is past the nesting limit of {MAX_DEPTH} levels", where, hint)
