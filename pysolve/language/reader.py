"""Reading a .game file."""

from functools import partial

from pysolve.model.definition import Definition, Setup
from pysolve.model.source import Source

from .checker.game import check_game
from .including import gathered
from .prolog.program import emit
from .python.game_rules import GameRules
from .syntax import parse_game


def read(source: Source, setup: Setup) -> Definition:
    """Check a file, apply the options, and give it to both back ends."""
    setup.allow_only("params", "set", "turn", kind="a .game file")
    syntax = parse_game(source)
    source = gathered(source)
    game = check_game(syntax, source.used or (), setup)
    return Definition(source, GameRules(game), partial(emit, game), game, game.warnings)
