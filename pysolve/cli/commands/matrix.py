import argparse

from pysolve.cli.arguments import add_game, opened
from pysolve.cli.output import ANSWERED, emit


def configure(parser: argparse.ArgumentParser) -> None:
    add_game(parser)


def run(args: argparse.Namespace) -> int:
    with opened(args) as position:
        emit(args, position.matrix())
    return ANSWERED
