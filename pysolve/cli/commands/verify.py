import argparse

from pysolve.cli.arguments import add_game, opened
from pysolve.cli.output import ANSWERED, FAULT_FOUND, emit


def configure(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument(
        "certificate", metavar="FILE", help="a certificate that `pysolve prove` wrote, or a tablebase"
    )


def run(args: argparse.Namespace) -> int:
    with opened(args) as position:
        verification = position.verify(args.certificate)
    emit(args, verification)
    return ANSWERED if verification.ok else FAULT_FOUND
