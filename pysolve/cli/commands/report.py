import argparse

from pysolve.cli.arguments import add_game, add_jobs, add_tablebase, opened
from pysolve.cli.output import ANSWERED, emit
from pysolve.model.options import ENGINES


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The report fits itself into --timeout, which here is one minute by default."
    add_game(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="FILE.html", help="also write the report as a page with plots")
    add("--engine", choices=ENGINES, help="which solver runs (default: the fastest that takes the game)")
    add("--seed", type=int, default=0, metavar="S", help="for the games that are sampled")
    add_jobs(parser)
    add_tablebase(parser)


def run(args: argparse.Namespace) -> int:
    # It has no default engine that another could stand in for.
    engine = vars(args).pop("engine")
    with opened(args) as position:
        keywords = {name: getattr(args, name) for name in ("tablebase", "jobs", "seed", "timeout")}
        emit(args, position.report(args.output, engine=engine, **keywords))
    return ANSWERED
