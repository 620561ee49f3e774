"""A player meets each baseline in a match, and is marked by its results."""

from contextlib import closing, suppress
from statistics import fmean

from pysolve.api.loading import open_source
from pysolve.coursework.assignment import Assignment
from pysolve.coursework.confinement import Stopped
from pysolve.coursework.kinds.main_file import mark_main_file
from pysolve.coursework.marks import Counterexample, Mark, part
from pysolve.coursework.matches.entrants import Program, check_entrant
from pysolve.coursework.matches.field import LANGUAGES, SIGN, Entrant, Terms, entrant_of, named_apart
from pysolve.coursework.matches.referee import Record, Referee, places_of, require_playable
from pysolve.coursework.matches.replays import replays
from pysolve.coursework.submissions import Submission
from pysolve.model.errors import InputError, LimitReached, NotApplicable
from pysolve.model.numbers import Value, show_value
from pysolve.model.place import Place
from pysolve.model.rules import Turn
from pysolve.solvers.plan import choose_solver

_STUDENT = "your player"
# The solver's time for each game. It bears on the feedback, and never on the score.
_REVIEW_SECONDS = 3
_GAMES_REVIEWED = 3


class Judge:
    def __init__(self, assignment: Assignment) -> None:
        assert assignment.game and assignment.contest
        self.assignment, self.contest = assignment, assignment.contest
        self.session = open_source(*assignment.game, assignment.setup)._session
        self.start = Place.start(self.session.rules)
        require_playable(self.session, self.start)
        contest, limits = self.contest, assignment.limits
        confined = limits.memory, limits.output, assignment.sandbox
        self.terms = Terms(contest.think, assignment.seed, contest.opening, contest.depth, *confined)
        self.opponents = named_apart(
            [Entrant(o, word=o) if isinstance(o, str) else entrant_of(o) for o in contest.opponents]
        )
        with closing(Referee(self.session, self.start, self.terms)) as referee:
            for opponent in self.opponents:
                check_entrant(opponent, self.session)
                try:
                    if isinstance(player := referee.player(opponent), Program):
                        player.start()
                except Stopped as reason:
                    raise InputError(f"the opponent {opponent.name} cannot play, as {reason}") from None

    def judge(self, submission: Submission) -> Mark:
        return mark_main_file(self.assignment, submission, LANGUAGES, SIGN, ".pl or .py file", self._mark)

    def _mark(self, submission: Submission, main: str) -> Mark:
        student, numbers = Entrant(_STUDENT, submission=submission, main=main), range(self.contest.games)
        with closing(Referee(self.session, self.start, self.terms)) as referee:
            program = referee.player(student)
            assert isinstance(program, Program)
            program.start()
            matches = [[referee.play((student, other), n + 1) for n in numbers] for other in self.opponents]
        games = [game for match in matches for game in match]
        if spoilt := next((game for game in games if game.forfeit not in (None, _STUDENT)), None):
            raise InputError(f"the opponent {spoilt.reason}", hint="mend it, and grade again")
        forfeits = [game for game in games if game.forfeit]
        shares, details, short = [], [], []
        for opponent, target, match in zip(self.opponents, self.contest.targets, matches, strict=True):
            points = sum(1 if game.winner == _STUDENT else 0 if game.winner else 0.5 for game in match)
            needed = round(target * len(match), 6)
            shares.append(min(1, points / needed))
            details.append(
                f"{points:g} of {len(match)} points against {opponent.name}, with {needed:g} to reach"
            )
            short += [game for game in match if game.winner != _STUDENT] if points < needed else []
        finished = len(games) - len(forfeits)
        legal = f"{finished} of {len(games)} games with no forfeit"
        parts = [
            part(self.assignment, "legal", not forfeits, finished / len(games), legal),
            part(self.assignment, "results", not short, fmean(shares), "; ".join(details)),
        ]
        mark = Mark(submission.student, parts, remarks=program.remarks)
        self._review(mark, games, forfeits or sorted(short, key=lambda game: game.winner is None))
        return mark

    def _review(self, mark: Mark, games: list[Record], costly: list[Record]) -> None:
        """Give the losses to replay, and an example from the games that cost marks."""
        lost = [game for game in games if game.winner not in (None, _STUDENT)]
        shown = [*costly, *(game for game in lost if game not in costly)]
        fought = [index for index, game in enumerate(shown) if not game.forfeit][:_GAMES_REVIEWED]
        turning = {index: found for index in fought if (found := self._turning_point(shown[index]))}
        mark.losses = [dict(vars(game)) for game in lost]
        mark.replay = replays(self.start, shown, turning) if shown else None
        if not costly:
            return
        index = 0 if costly[0].forfeit else next((i for i in turning if i < len(costly)), 0)
        game = costly[index]
        result = f"{game.players[game.players[0] == _STUDENT]}, game {game.number}"
        if game.forfeit:
            mark.mistakes, (step, text) = ["forfeit"], (len(game.moves), game.reason)
        elif index in turning:
            mark.mistakes, (step, text) = ["gives_up_value"], turning[index]
        else:
            step, text = len(game.moves), "you have lost" if game.winner else "the game is drawn"
        rules, state = self.session.rules, places_of(self.start, game)[step].state
        text = f"{text} (against {result})."
        mark.counterexample = Counterexample.after(
            game.moves[:step], text, rules.show(state), rules.board(state)
        )

    def _turning_point(self, game: Record) -> tuple[int, str] | None:
        """The student's last move that made the result worse. The solver works back from the end."""
        places, session = places_of(self.start, game), self.session
        if len(session.rules.players) > 2:
            return None
        with suppress(LimitReached, NotApplicable), session.working(_REVIEW_SECONDS):
            solver = choose_solver(session, session.options(engine=self._engine))
            for step in reversed(range(game.opening, len(game.moves))):
                node = places[step].node()
                if isinstance(node, Turn) and game.players[node.player] == _STUDENT:
                    answers = solver.solve_each(places[step : step + 2])
                    best, left = (answer.values[node.player] for answer in answers)
                    slack = 4 * max(answer.error for answer in answers)
                    if best > left + slack and self._gets(best) != self._gets(left):
                        better = f"{solver.best_move(places[step])} {self._gets(best)}"
                        return step, f"you play {game.moves[step]}, which {self._gets(left)}, but {better}"
        return None

    @property
    def _engine(self) -> str:
        """The one that holds the rules already, and so need not compile them."""
        return "python" if self.session.definition.rules else "prolog"

    def _gets(self, worth: Value) -> str:
        traits = self.session.rules.traits
        if traits.chance:
            return f"is worth {show_value(worth)}"
        return "wins" if worth > traits.par else "loses" if worth < traits.par else "draws"
