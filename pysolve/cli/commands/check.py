import argparse
from contextlib import ExitStack

from pysolve.analysis.survey import DEFAULT_POSITIONS
from pysolve.cli.arguments import add_game, opened
from pysolve.cli.output import ANSWERED, FAULT_FOUND, emit
from pysolve.model.errors import InputError
from pysolve.model.options import ENGINES


def configure(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    add = parser.add_argument_group("the check").add_argument
    add("--against", metavar="OTHER", help="compare with these rules instead, by behaviour")
    add("--against-param", action="append", metavar="NAME=VALUE", help="a parameter of OTHER")
    add(
        "--engine", choices=ENGINES, help="check only this engine (default: prolog, and native if it applies)"
    )
    add("--positions", type=int, metavar="N", help=f"sample a larger game (default: {DEFAULT_POSITIONS:,})")
    add("--seed", type=int, default=0, metavar="N", help="which sample (default: 0)")


def run(args: argparse.Namespace) -> int:
    if args.against_param and args.against is None:
        raise InputError("--against-param needs --against")
    with ExitStack() as closing:
        position = closing.enter_context(opened(args))
        other = None if args.against is None else closing.enter_context(opened(_other_game(args)))
        report = position.check(against=other, engine=args.engine, positions=args.positions, seed=args.seed)
    emit(args, report)
    return ANSWERED if report.ok else FAULT_FOUND


def _other_game(args: argparse.Namespace) -> argparse.Namespace:
    """Moves and limits mean the same in both games; the other options belong to one file."""
    own = dict.fromkeys(("format", "state", "set", "turn", "convention"))
    return argparse.Namespace(**vars(args) | own | {"game": args.against, "param": args.against_param})
