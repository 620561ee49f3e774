"""Chooses how to search a game that is proving hard, by racing the candidates on that game.

Everything is measured in fuel, and never by the clock, so the choice is the same in every run.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..engine import Stopped
from ..form.program import Program
from .kernels.ordering import BY_ESTIMATE, BY_NETWORK, BY_RULES, BY_SCORE
from .machine import NEVER, Style
from .team import Team
from .training import Trainer

# The first tuning comes after this much fuel, and each of the others after so many times as much.
FIRST_DUE, _SPACING = 32_000_000, 8
# Shares of the fuel that is due. Races grow only with its square root.
_TRAINING, _RACING = 1 / 6, 1 / 12
# A first network that wins its race is trained for so many times as long again.
_FURTHER = 5
# A change of order leaves some of the work so far unused, so it must save this share.
_WORTH_CHANGING = 0.1
# Look ahead where searches enter about 2**5 positions, or 2**3 of the network's, which cost more.
_LOOK_AHEAD_FROM, _LEARNED_LOOK_AHEAD_FROM = 80, 48
# It gains more in a large search than in a race.
_BENEFIT_OF_DOUBT = 1.03
_GAMES, _LEAST_GAMES = 128, 16
Question = tuple[int, int]


def first_style(program: Program) -> Style:
    """Where there is a stake, the rules' order counts what either player may yet take as if it were won."""
    return Style(BY_SCORE if program.scores and program.scores.stake is not None else BY_RULES)


class Tuner:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._trainer: Trainer | None = None
        # The fuel that the search will have taken at the next tuning.
        self.due = FIRST_DUE

    def tune(self, team: Team, start: int) -> Style:
        """A style for the positions that follow this one."""
        fuel, style = self.due, team.style
        # Moved on first, so that runs which are too short for a tuning still get somewhere.
        self.due *= _SPACING
        trainer = self._trainer = self._trainer or Trainer(self._program, team.threads, start, style.weights)
        trainer.train(start, int(fuel * _TRAINING))
        rivals = [replace(style, order=order) for order in self._plain_orders() if style.order != BY_NETWORK]
        rivals = list(
            dict.fromkeys([style, *rivals, replace(style, order=BY_NETWORK, weights=trainer.weights)])
        )
        games = self._games(trainer, start)
        racing = int(math.sqrt(fuel * FIRST_DUE) * _RACING)
        costs = _race(team, rivals, games, racing)
        saving, best = 1 - min(costs) / costs[0], rivals[costs.index(min(costs))]
        if saving < _WORTH_CHANGING:
            best = style
        least = _LEARNED_LOOK_AHEAD_FROM if best.order == BY_NETWORK else _LOOK_AHEAD_FROM
        rivals = [replace(best, look_ahead_from=size) for size in (NEVER, least)]
        plain, looking = _race(team, rivals, games, racing // 2)
        best = rivals[looking < plain * _BENEFIT_OF_DOUBT]
        if best.order == BY_NETWORK and fuel == FIRST_DUE:
            trainer.train(start, int(fuel * _TRAINING * _FURTHER))
            best = replace(best, weights=trainer.weights)
        return best

    def _plain_orders(self) -> list[int]:
        program = self._program
        return [BY_RULES, *[BY_SCORE] * bool(program.scores), *[BY_ESTIMATE] * bool(program.estimates)]

    def _games(self, trainer: Trainer, start: int) -> list[list[Question]]:
        """Positions of self-play, further and further from each game's end. No candidate has chosen them."""
        games = [trainer.game(start, (0.05, 0.3) if number % 2 else (0.3, 0.05)) for number in range(_GAMES)]
        # A game that a blunder cut short has no small searches in it.
        games.sort(key=lambda game: -len(game[0]))
        top, found = self._program.top, []
        for number, (keys, payoff) in enumerate(games):
            questions, distance = [], 3
            while distance <= len(keys):
                key = keys[-distance]
                # One of the two tests that would prove the game's own result.
                goal = (-payoff if key & 1 else payoff) + number % 2
                questions.append((key, max(1 - top, min(goal, top))))
                distance += 1 + distance // 8
            found.append(questions)
        return found


def _race(team: Team, styles: Sequence[Style], games: Sequence[Sequence[Question]], fuel: int) -> list[int]:
    """The fuel that each style takes over the same questions, on a table of its own."""
    racers, most = [Team(team.kernel, 1, style) for style in styles], fuel // _LEAST_GAMES + 1
    costs = [1] * len(styles)
    for questions in games:
        for question in questions:
            spent = [_cost(racer, question, most) for racer in racers]
            if min(spent) < most:
                # A style that has not finished is taken to be half way.
                costs = [
                    cost + (2 * most if own >= most else own) for cost, own in zip(costs, spent, strict=True)
                ]
            if max(spent) >= most or min(spent) >= most // 8:
                break
        best, second = sorted(costs)[:2]
        # A clear lead ends the race early.
        if max(racer.fuel for racer in racers) >= (fuel // 3 if second > 3 * best else fuel):
            break
    team.nodes += sum(racer.nodes for racer in racers)
    return costs


def _cost(racer: Team, question: Question, most: int) -> int:
    before = racer.fuel
    racer.begin(*question)
    # The real search may have no need to go where the trouble is.
    with suppress(Stopped):
        racer.go_on(most)
    return racer.fuel - before
