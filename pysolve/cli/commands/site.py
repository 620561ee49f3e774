import argparse

from pysolve.cli.arguments import add_limits
from pysolve.cli.output import ANSWERED, emit
from pysolve.workbench.site import site


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "games", nargs="*", metavar="GAME", help="rules to offer; the site opens on the first"
    )
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="where the files go")
    add_limits(parser)


def run(args: argparse.Namespace) -> int:
    emit(args, site(args.output, args.games, timeout=args.timeout, memory=args.memory))
    return ANSWERED
