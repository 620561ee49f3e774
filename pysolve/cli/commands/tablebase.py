import argparse

from pysolve.cli.arguments import add_game, add_jobs, opened
from pysolve.cli.output import ANSWERED, emit, warn
from pysolve.model.options import ENGINES


def configure(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="FILE", help="where the tablebase goes")
    add("--engine", choices=ENGINES, help="which solver runs (default: the fastest that takes the game)")
    add_jobs(parser)


def run(args: argparse.Namespace) -> int:
    # It has no default engine that another could stand in for.
    engine = vars(args).pop("engine")
    with opened(args) as position:
        shown = list(position._session.warnings)
        result = position.tablebase(args.output, engine=engine, jobs=args.jobs)
    for warning in result.warnings:
        if warning not in shown:
            warn(f"warning: {warning}")
    emit(args, result)
    return ANSWERED
