import argparse

from pysolve.api.outputs import check_output
from pysolve.cli.arguments import add_game, opened
from pysolve.cli.output import ANSWERED, emit, say
from pysolve.model.options import ENGINES
from pysolve.render.drawing import format_of


def configure(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    add = parser.add_argument
    add("--move", metavar="MOVE", help="derive that this move is legal, or show where its rules fail")
    add("--goal", metavar="GOAL", help="derive a Prolog goal, or its failure")
    add("--sld", action="store_true", help="show the goal's SLD tree, with its failed and cut branches")
    add("--fold", type=int, metavar="N", help="show about N steps (default: 60, and 32 in a picture)")
    add("--engine", choices=ENGINES, help="which solver chooses the moves (default: the fastest)")
    add(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="draw it as .svg, .html, .tex, .tikz or .dot",
    )


def run(args: argparse.Namespace) -> int:
    for path in args.output:
        format_of(path)
    with opened(args) as position:
        for path in args.output:
            check_output(path, position._session.definition.source)
        derivation = position.why(args.move, goal=args.goal, sld=args.sld, fold=args.fold, engine=args.engine)
    for path in args.output:
        derivation.save(path)
    if args.json or not args.output:
        emit(args, derivation)
    else:
        say("\n".join([str(derivation).partition("\n")[0], *(f"wrote {path}" for path in args.output)]))
    return ANSWERED
