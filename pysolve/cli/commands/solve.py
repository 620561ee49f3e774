import argparse

from pysolve.api.session import STANDING_IN
from pysolve.cli.arguments import (
    add_game,
    add_jobs,
    add_quickest,
    add_search,
    add_show_output,
    add_tablebase,
    opened,
    search_keywords,
)
from pysolve.cli.output import ANSWERED, LIMIT_REACHED, emit, warn


def configure(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    add_search(parser)
    add_show_output(parser)
    add_jobs(parser)
    add_quickest(parser)
    add_tablebase(parser)
    parser.add_argument("--all-moves", action="store_true", help="give the value of every move")
    add = parser.add_argument_group("a long solve", "These choose the native engine.").add_argument
    add("--checkpoint", metavar="PATH", help="save progress in this file, and go on from what it holds")
    add("--cluster", metavar="ADDRESS", help="split the search over the Dask cluster with this scheduler")


def run(args: argparse.Namespace) -> int:
    with opened(args) as position:
        result = position.solve(**search_keywords(args))
        said = position._session.notes
    if result.status != "unknown":
        if not args.json:
            # These have gone to standard error.
            result.notes = [note for note in result.notes if not (note.endswith(STANDING_IN) or note in said)]
        emit(args, result)
        return ANSWERED
    if args.json:
        emit(args, result)
    warn("\n".join([str(result), *(f"hint: {note}" for note in result.notes)]))
    return LIMIT_REACHED
