import argparse

from pysolve.api.outputs import check_output
from pysolve.cli.arguments import add_engine, add_game, add_quickest, add_tablebase, opened
from pysolve.cli.output import ANSWERED, emit, say
from pysolve.render.drawing import format_of


def configure(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    add_engine(parser)
    add_quickest(parser)
    add_tablebase(parser)
    add = parser.add_argument
    add("--depth", type=int, metavar="N", help="go N moves down (default: as far as fits on a screen)")
    add("--why-not", metavar="MOVE", help="say what is wrong with this move, and how it is answered")
    add("-o", "--output", metavar="FILE", help="also draw the proof, as .svg, .html, .tex, .tikz or .dot")


def run(args: argparse.Namespace) -> int:
    if args.output:
        format_of(args.output)
    with opened(args) as position:
        check_output(args.output, position._session.definition.source)
        explanation = position.explain(
            depth=args.depth,
            why_not=args.why_not,
            engine=args.engine,
            quickest=args.quickest,
            tablebase=args.tablebase,
        )
    if args.output:
        explanation.save(args.output)
    emit(args, explanation)
    if args.output and not args.json:
        say(f"wrote {args.output}")
    return ANSWERED
