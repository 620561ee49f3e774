"""Finds the command, runs it under its limits, and turns errors into an exit status."""

import argparse
import math
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from pysolve import __version__
from pysolve.cli.output import BAD_INPUT, INTERRUPTED, LIMIT_REACHED, print_json, warn
from pysolve.cli.progress import terminal_watcher
from pysolve.host.console import READER_GONE, discard_output, prepare_streams, reader_has_gone
from pysolve.model.errors import InputError, LimitReached, PysolveError, did_you_mean, reason_of
from pysolve.model.limits import limited
from pysolve.model.numbers import counted

COMMANDS = {
    "solve": "find each player's value and a best move",
    "check": "look for faults in the rules, and hold one engine against the other",
    "count": "count positions, plays or strategies",
    "trace": "show a textbook search step by step, or draw it",
    "explain": "say why a position is won, lost or drawn",
    "why": "derive an outcome, a move or a goal from the rules' own lines",
    "prove": "write a certificate of the value",
    "tablebase": "solve every position, and save the answers",
    "report": "say whether a game is fair and interesting, on one page with plots",
    "verify": "check a certificate or a tablebase against the rules",
    "play": "play against the solver",
    "match": "play programs against each other, and rank them",
    "matrix": "show the normal form and its equilibria",
    "sweep": "solve over ranges of parameters",
    "export": "write the game as .pl, .efg or .nfg",
    "query": "run a Prolog goal in the game's module",
    "exercise": "make a different tree for each student",
    "grade": "grade students' work",
    "selfcheck": "write a version of an assignment that students can grade themselves with",
    "open": "serve the workbench, to write, solve and play in a browser",
    "site": "write the workbench as static files for any web space",
    "examples": "list the bundled games",
    "doctor": "check the installation",
}
# Here --timeout limits each move, row or submission, and not the whole command.
_LIMITED_BY_TASK = ("open", "play", "sweep", "match", "grade")


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        warn("interrupted")
        return INTERRUPTED
    except PysolveError as error:
        warn(str(error))
        return BAD_INPUT
    except OSError as error:
        return _system_failure(error)
    except Exception as error:
        if os.environ.get("PYSOLVE_DEBUG"):
            raise
        warn(f"a fault in pysolve itself: {type(error).__name__}: {error}")
        warn("hint: please report it; PYSOLVE_DEBUG=1 shows where it happened")
        return BAD_INPUT
    return status


def _run(words: list[str]) -> int:
    if not words or words[0].startswith("-"):
        overview = _overview()
        overview.parse_known_args(words)
        overview.print_help(sys.stderr)
        return BAD_INPUT
    name = words[0]
    if name not in COMMANDS:
        hint = did_you_mean(name, COMMANDS) or f"the commands are {', '.join(COMMANDS)}"
        raise InputError(f"there is no command {name}", hint=hint)
    command = import_module(f"pysolve.cli.commands.{name}")
    parser = argparse.ArgumentParser(prog=f"pysolve {name}", description=COMMANDS[name], allow_abbrev=False)
    command.configure(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object and nothing else")
    args = parser.parse_args(list(map(_with_plain_dashes, words[1:])))
    timeout = math.inf if name in _LIMITED_BY_TASK else getattr(args, "timeout", None)
    limits = None
    try:
        with (
            terminal_watcher() as watcher,
            limited(timeout, getattr(args, "memory", None), watcher) as limits,
        ):
            return int(command.run(args))
    except LimitReached as limit:
        nodes = limits.positions if limits else 0
        warn(str(limit))
        if nodes:
            warn(f"stopped after {counted(nodes, 'node')}")
        if args.json:
            unsolved = {"method": None, "warnings": []} if name == "solve" else dict[str, object]()
            print_json({"status": "unknown", "reason": limit.message, "nodes": nodes, **unsolved})
        return LIMIT_REACHED


def _with_plain_dashes(word: str) -> str:
    """Slides turn the hyphens of an option into a dash."""
    option = re.fullmatch(r"-?[–—−‐‑]+-?([a-z])([-a-z]*)(=.*)?", word)
    if option is None or os.path.exists(word):
        return word
    return ("--" if option[2] else "-") + "".join(option.groups(""))


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pysolve",
        usage="pysolve COMMAND GAME [options]",
        description="Write down a game's rules, and get a proof of who wins.",
        epilog="commands:\n"
        + "".join(f"  {name:<10}{about}\n" for name, about in COMMANDS.items())
        + "\n`pysolve COMMAND --help` lists a command's options. Try: pysolve solve tictactoe",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"pysolve {__version__}")
    return parser


def _system_failure(error: OSError) -> int:
    discard_output()
    if reader_has_gone(error):
        return READER_GONE
    warn(f"{error.filename or 'cannot write the output'}: {reason_of(error)}")
    return BAD_INPUT
