import argparse

from pysolve.cli.arguments import add_game, add_jobs, opened
from pysolve.cli.output import ANSWERED, emit
from pysolve.model.options import ENGINES


def configure(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("--depth", type=int, metavar="N", help="count only move sequences of length 1 to N")
    parser.add_argument("--strategies", action="store_true", help="count each player's strategies too")
    parser.add_argument("--engine", choices=ENGINES, help="native counts a .game file in machine code")
    add_jobs(parser)


def run(args: argparse.Namespace) -> int:
    # It has no default engine that another could stand in for.
    engine = vars(args).pop("engine")
    with opened(args) as position:
        sizes = position.count(depth=args.depth, strategies=args.strategies, engine=engine, jobs=args.jobs)
    emit(args, sizes)
    return ANSWERED
