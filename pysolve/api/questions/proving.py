"""Proofs and explanations. Their modules load on first use, as every game imports this one."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from pysolve.api.outputs import check_output
from pysolve.api.questions.base import PositionBase
from pysolve.api.solvers import choose_solver
from pysolve.model.errors import InputError
from pysolve.model.rules import seat_named
from pysolve.model.solver import Solver

if TYPE_CHECKING:
    from pysolve.api.answers.certificate import Certificate
    from pysolve.api.answers.explanation import Explanation
    from pysolve.proof.verification import Verification


class Proving(PositionBase):
    def prove(
        self,
        path: str | Path | None = None,
        *,
        player: str | None = None,
        engine: str | None = None,
        timeout: float | None = None,
        memory: int | str | None = None,
    ) -> "Certificate":
        """A checked certificate of every player's value, or of what one `player` can guarantee.

        With a path, it is also saved there.
        """
        with self._session.working(timeout, memory):
            return self._prove(path, player, engine)[0]

    def verify(
        self,
        certificate: "Certificate | str | Path",
        *,
        timeout: float | None = None,
        memory: int | str | None = None,
    ) -> "Verification":
        """Check a certificate, or its file, against the rules from this position. No solver runs."""
        from pysolve.api.answers.certificate import Certificate, origin
        from pysolve.proof.verification import verify

        with self._session.working(timeout, memory):
            self._session.require_steady_rules()
            if not isinstance(certificate, Certificate):
                certificate = load_certificate(certificate)
            contents = certificate._contents
            found = verify(self._place, contents)
        if not found.ok and (contents.game, list(contents.after)) != (self._game_words(), self.played):
            found.hint = f"it was written for {origin(contents)}"
        return found

    def explain(
        self,
        *,
        depth: int | None = None,
        why_not: object | None = None,
        engine: str | None = None,
        timeout: float | None = None,
        memory: int | str | None = None,
    ) -> "Explanation":
        """Why this position has its value, or what is wrong with the move `why_not`.

        It goes `depth` moves down, or by default as far as fits on a screen.
        """
        from pysolve.api.answers.explanation import Explanation
        from pysolve.proof.argument import argue

        with self._session.working(timeout, memory):
            solver = self._exact_solver(engine)
            asked = None if why_not is None else self.after(why_not)._place
            if asked is not None and asked.parent is not self._place:
                hint = "--after makes the moves that come before it"
                raise InputError(f"--why-not takes one move, not {why_not!r}", hint=hint)
            return Explanation(argue(self._place, solver, depth, asked))

    def _prove(
        self, path: str | Path | None, player: str | None, engine: str | None
    ) -> "tuple[Certificate, Verification]":
        from pysolve.api.answers.certificate import Certificate
        from pysolve.proof.certificate_file import Contents
        from pysolve.proof.prover import prove

        only = None if player is None else seat_named(player, self.players)
        check_output(path, self._session.definition.source)
        claims, proved = prove(self._place, self._exact_solver(engine), only)
        certificate = Certificate(Contents(self._game_words(), self.played, self.players, claims))
        if path is not None:
            certificate.save(path)
        return certificate, proved

    def _exact_solver(self, engine: str | None) -> Solver:
        from pysolve.proof.checker import refuse_unseen_moves

        refuse_unseen_moves(self._session.rules)
        return choose_solver(self._session, self._session.options(engine=engine))

    def _game_words(self) -> str:
        """The game and its options, as on a command line."""
        setup = self._session.setup
        words = [Path(self._session.name).name]
        for flag, settings in (("-p", setup.params), ("--set", setup.set)):
            words += [f"{flag} {shlex.quote(f'{name}={value}')}" for name, value in settings.items()]
        given = {"--state": setup.state, "--turn": setup.turn}
        words += [f"{flag} {shlex.quote(str(value))}" for flag, value in given.items() if value is not None]
        return " ".join(words)


def load_certificate(path: str | Path) -> "Certificate":
    """Read a certificate, to play from it or to verify it. Reading does not check its claims."""
    from pysolve.api.answers.certificate import Certificate
    from pysolve.proof.certificate_file import read_certificate

    if not isinstance(path, str | Path):
        raise InputError(f"a {type(path).__name__} is neither a certificate nor the path of one")
    return Certificate(read_certificate(path))
