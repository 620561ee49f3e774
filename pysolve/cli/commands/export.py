import argparse

from pysolve.cli.arguments import add_game, opened
from pysolve.cli.output import ANSWERED, print_json, say


def configure(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="a .pl, .efg or .nfg file")


def run(args: argparse.Namespace) -> int:
    with opened(args) as position:
        position.export(args.output)
    if args.json:
        print_json({"output": args.output})
    else:
        say(f"wrote {args.output}")
    return ANSWERED
