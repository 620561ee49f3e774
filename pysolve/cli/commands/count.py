import argparse

from pysolve.cli.arguments import add_game, opened
from pysolve.cli.output import ANSWERED, emit


def configure(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("--depth", type=int, metavar="N", help="count only move sequences of length 1 to N")
    parser.add_argument("--strategies", action="store_true", help="count each player's strategies too")


def run(args: argparse.Namespace) -> int:
    with opened(args) as position:
        sizes = position.count(depth=args.depth, strategies=args.strategies)
    emit(args, sizes)
    return ANSWERED
