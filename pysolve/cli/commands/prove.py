import argparse

from pysolve.api.questions.proving import prove
from pysolve.cli.arguments import add_engine, add_game, opened
from pysolve.cli.output import ANSWERED, print_json, say


def configure(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    add_engine(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="where the certificate goes")
    parser.add_argument("--player", help="prove only what this player can guarantee, which takes fewer rows")


def run(args: argparse.Namespace) -> int:
    with opened(args) as position:
        _, proved = prove(position._session, position._place, args.output, args.player, args.engine)
        notes = position._session.defaults
    if args.json:
        print_json(proved.to_json() | {"output": args.output, "notes": notes})
    else:
        say("\n".join([str(proved), *notes, f"wrote {args.output}"]))
    return ANSWERED
