"""Writing and checking certificates."""

import shlex
from pathlib import Path

from pysolve.api.answers.certificate import Certificate, origin
from pysolve.api.outputs import check_output
from pysolve.api.session import Session
from pysolve.model.errors import InputError
from pysolve.model.place import Place
from pysolve.model.rules import seat_named
from pysolve.model.solver import Solver
from pysolve.proof import prover, verification
from pysolve.proof.certificate_file import Contents, read_certificate
from pysolve.proof.checker import refuse_unseen_moves
from pysolve.proof.verification import Verification
from pysolve.reference.earning import require_finite
from pysolve.solvers.plan import choose_solver


def prove(
    session: Session, place: Place, path: str | Path | None, player: str | None, engine: str | None
) -> tuple[Certificate, Verification]:
    players = list(place.rules.players)
    only = None if player is None else seat_named(player, players)
    check_output(path, session.definition.source)
    require_finite(place)
    claims, proved = prover.prove(place, exact_solver(session, engine), only)
    certificate = Certificate(Contents(game_words(session), place.played(), players, claims))
    if path is not None:
        certificate.save(path)
    return certificate, proved


def verify(session: Session, place: Place, certificate: Certificate | str | Path) -> Verification:
    session.require_pure_rules()
    if not isinstance(certificate, Certificate):
        certificate = load_certificate(certificate)
    contents = certificate._contents
    found = verification.verify(place, contents)
    if not found.ok and (contents.game, list(contents.after)) != (game_words(session), place.played()):
        found.hint = f"it was written for {origin(contents)}"
    return found


def load_certificate(path: str | Path) -> Certificate:
    """Read a certificate, to play from it or to verify it. Reading does not check its claims."""
    if not isinstance(path, str | Path):
        raise InputError(f"a {type(path).__name__} is neither a certificate nor the path of one")
    return Certificate(read_certificate(path))


def exact_solver(session: Session, engine: str | None, **keywords: object) -> Solver:
    refuse_unseen_moves(session.rules)
    return choose_solver(session, session.options(engine=engine, **keywords))


def game_words(session: Session) -> str:
    """The game and its options, as on a command line."""
    setup = session.setup
    words = [Path(session.name).name]
    for flag, settings in (("-p", setup.params), ("--set", setup.set)):
        words += [f"{flag} {shlex.quote(f'{name}={value}')}" for name, value in settings.items()]
    given = {"--state": setup.state, "--turn": setup.turn}
    words += [f"{flag} {shlex.quote(str(value))}" for flag, value in given.items() if value is not None]
    return " ".join(words)
