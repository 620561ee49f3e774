import argparse

from pysolve.api.examples import examples
from pysolve.cli.output import ANSWERED, print_json, say
from pysolve.model.files import bundled


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Any command takes these names as GAME, with or without the suffix."


def run(args: argparse.Namespace) -> int:
    games = examples()
    if args.json:
        print_json({"examples": [{"name": g.name, "path": str(g.path), "about": g.about} for g in games]})
    else:
        width = max(len(game.name) for game in games)
        say("\n".join(f"{game.name:<{width}}  {game.about}" for game in games))
        say(f"\nThe files are in {bundled('examples')}")
    return ANSWERED
