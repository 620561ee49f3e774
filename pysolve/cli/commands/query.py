import argparse
import math
from fractions import Fraction
from typing import Any

from pysolve.cli.arguments import add_game, opened
from pysolve.cli.output import ANSWERED, print_json, say
from pysolve.model.numbers import show_value
from pysolve.model.terms import term_text


def configure(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("goal", metavar="GOAL", help="a Prolog goal, as in 'initial(S), move(S, M, _)'")
    parser.add_argument("--limit", type=int, metavar="N", help="stop after N answers")


def run(args: argparse.Namespace) -> int:
    with opened(args) as position:
        answers = position.query(args.goal, limit=args.limit)
    if args.json:
        print_json({"answers": [{name: _as_json(term) for name, term in row.items()} for row in answers]})
    else:
        rows = (", ".join(f"{name} = {term_text(term)}" for name, term in row.items()) for row in answers)
        say("\n".join(row or "true" for row in rows) or "false")
    return ANSWERED


def _as_json(term: Any, depth: int = 0) -> Any:
    """Numbers, text and lists as themselves, and any other term as Prolog text."""
    if isinstance(term, int | str) or (isinstance(term, float) and math.isfinite(term)):
        return term
    if isinstance(term, list) and depth < 100:
        return [_as_json(item, depth + 1) for item in term]
    return show_value(term) if isinstance(term, Fraction) else term_text(term)
