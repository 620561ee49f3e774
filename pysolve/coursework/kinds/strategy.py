"""A strategy is asked for its move wherever some replies lead, and the game that is left is solved."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from pysolve.api.loading import open_source
from pysolve.api.play.views import PrologView, written
from pysolve.api.reasons import why_illegal
from pysolve.coursework.assignment import Assignment
from pysolve.coursework.confinement import Stopped
from pysolve.coursework.kinds.main_file import mark_main_file
from pysolve.coursework.marks import Counterexample, Mark, part, with_slip
from pysolve.coursework.runners import PrologRunner, Runner, running
from pysolve.coursework.submissions import Submission
from pysolve.formats.explicit import ExplicitRules
from pysolve.graphs.explore import Walk
from pysolve.model.errors import LimitReached, NotApplicable, describe_play
from pysolve.model.moves import Move, find_move
from pysolve.model.numbers import Exact, exact, show_value
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Node, Turn, mover, seat_named, successors
from pysolve.reference.retrograde import Retrograde
from pysolve.solvers.plan import choose_solver


@dataclass
class _Play:
    """The game that is left when one player follows the strategy. A position's number is its index."""

    seat: int
    places: list[Place]
    nodes: list[Node] = field(default_factory=list)
    # The positions where the strategy was asked, each with the one that its move leads to.
    choices: dict[int, int] = field(default_factory=dict)
    # Where it gave no legal move: the mistake, and what happened.
    refusals: dict[int, tuple[str, str]] = field(default_factory=dict)


class Judge:
    def __init__(self, assignment: Assignment) -> None:
        assert assignment.game is not None
        self.assignment = assignment
        self.session = open_source(*assignment.game, assignment.setup)._session
        # Students see the states of the Prolog form, whatever the format of the rules.
        self.rules = self.session.prolog_rules()
        if self.rules.traits.hidden or self.rules.traits.simultaneous:
            raise NotApplicable("a strategy assignment needs a game without hidden or simultaneous moves")
        self.view = PrologView(self.rules)
        self.solver = choose_solver(self.session, self.session.options())
        self.start = Place.start(self.rules)
        answer = self.solver.solve_each([self._own(self.start)])[0]
        self.slack = 4 * answer.error
        players, first = self.rules.players, mover(self.start.node()) or 0
        wins = not self.rules.traits.chance and max(answer.values) > self.rules.traits.par
        favoured = max(range(len(players)), key=lambda seat: (wins * answer.values[seat], seat == first))
        self.seats = [seat_named(name, players) for name in assignment.players] or [favoured]
        self._worths: dict[tuple[int, Hashable], Exact] = {}

    def judge(self, submission: Submission) -> Mark:
        sign, languages = r"^(def +)?choose *\(", ("prolog", "python")
        return mark_main_file(self.assignment, submission, languages, sign, ".pl or .py file", self._mark)

    def _mark(self, submission: Submission, main: str) -> Mark:
        assignment = self.assignment
        with running(submission, main, assignment.limits, self.view.about) as runner:
            entry = self._start(runner)
            remarks = runner.remarks()
            plays = [self._follow(runner, seat) for seat in self.seats]
        asked = sum(len(play.choices) + len(play.refusals) for play in plays)
        legal = sum(len(play.choices) for play in plays)
        if entry != "choose" and not legal:
            raise Stopped(f"it does not define choose, and {entry} gives no legal move")
        faults = [fault for play in plays if (fault := self._fault(play))]
        share, outcome = self._skill(plays) if faults else (1, "gets the value against every reply")
        parts = [
            part(assignment, "legal", legal == asked, legal / (asked or 1), f"{legal:,} of {asked:,} moves"),
            part(assignment, "value", not faults, share, outcome),
        ]
        mistakes = list(dict.fromkeys(name for name, _ in faults))
        mark = Mark(submission.student, parts, mistakes, None, faults[0][1] if faults else None, remarks)
        if entry == "choose":
            return mark
        mark.remarks.append(f"{entry} was graded in place of choose")
        return with_slip(assignment, mark, "misnamed_function")

    def _start(self, runner: Runner) -> str:
        """The name of the student's strategy."""
        if not isinstance(runner, PrologRunner):
            return str(runner.start("strategy", self.assignment.sandbox)["entry"])
        # The rules are no secret, and a strategy that searches needs them.
        runner.prepare_like(self.rules.worker)
        runner.admit(self.assignment.sandbox)
        return runner.start("choose", 2, "rules")

    def _follow(self, runner: Runner, seat: int) -> _Play:
        walk = Walk(self.start)
        play = _Play(seat, walk.places)
        for index, place in enumerate(play.places):
            if index == self.assignment.positions:
                message = f"play can reach more than {index:,} positions"
                raise LimitReached(message, hint="raise positions in the assignment")
            node = place.node()
            if isinstance(node, Turn) and node.player == seat:
                chosen = self._choice(runner, place, [move for move, _ in node.moves], not play.refusals)
                if not isinstance(chosen, Move):
                    play.refusals[index] = chosen
                    play.nodes.append(End((0,) * len(self.rules.players)))
                    continue
                node = Turn(seat, [(chosen, dict(node.moves)[chosen])])
                play.choices[index] = walk.add(place.child(*node.moves[0]))
            if isinstance(node, Turn):
                node = Turn(node.player, [(move, walk.add(place.child(move, s))) for move, s in node.moves])
            elif isinstance(node, Chance):
                node = Chance([(m, p, walk.add(place.child(m, s))) for m, p, s in node.outcomes if p])
            play.nodes.append(node)
        return play

    def _choice(
        self, runner: Runner, place: Place, legal: Sequence[Move], shown: bool
    ) -> Move | tuple[str, str]:
        """`shown` is whether a refusal here would be the one in the feedback."""
        prolog = isinstance(runner, PrologRunner)
        reply = runner.ask("choose", *([["position", place.state]] if prolog else self.view.seen(place)))
        if (given := reply.get("move")) is None:
            return "no_move", reply.get("error", "choose returned None")
        move = find_move(given, legal) if prolog else self.view.move_meant(given, place, legal)
        if move:
            return move
        illegal = f"you play {written(given)}, but the legal moves are {describe_play(legal)}"
        reason = self._why_illegal(place, written(given), legal) if shown else None
        return "illegal_move", f"{illegal}. In the rules, {reason}" if reason else illegal

    def _why_illegal(self, place: Place, typed: str, legal: Sequence[Move]) -> str | None:
        """The rules run unconfined and may call or evaluate a move, so it must be in their own words."""
        known = " ".join([*legal, *(move for move, _ in successors(self.start.node()))])
        words = set(re.findall(r"\w+", known))
        if re.fullmatch(r"[\w(),\[\] -]{1,200}", typed) and all(
            word in words or re.fullmatch(r"[0-9]{1,4}", word) for word in re.findall(r"\w+", typed)
        ):
            return why_illegal(self._own(place), typed)
        return None

    def _own(self, place: Place) -> Place:
        """The place in the game's own form, which is the one that its solver expects."""
        rules = self.session.rules
        return Place(rules, place.state_in(rules), place.parent, place.move)

    def _values(self, seat: int, places: Sequence[Place]) -> list[Exact]:
        """What best play gets the player from these positions."""
        new = [place for place in places if (seat, place.state) not in self._worths]
        answers = self.solver.solve_each(list(map(self._own, new))) if new else []
        for place, answer in zip(new, answers, strict=True):
            self._worths[seat, place.state] = exact(answer.values[seat])
        return [self._worths[seat, place.state] for place in places]

    def _skill(self, plays: Sequence[_Play]) -> tuple[float, str]:
        """The share of right moves where some move is wrong, beyond those that random play would find."""
        cases, right, luck = sum(len(play.refusals) for play in plays), 0, 0.0
        for play in plays:
            for position, result in play.choices.items():
                chosen, *worths = self._values(
                    play.seat, [play.places[result], *play.places[position].children()]
                )
                keeping = sum(worth >= max(worths) - self.slack for worth in worths)
                if keeping < len(worths):
                    cases += 1
                    right += chosen >= max(worths) - self.slack
                    luck += keeping / len(worths)
        if not cases:
            return 1, "every move keeps the value, but play need not end"
        detail = (
            f"{right:,} of {cases:,} moves that matter keep the value; random play would find {luck:,.0f}"
        )
        return max(0, right - luck) / (cases - luck), detail

    def _gets(self, worth: Exact) -> str:
        traits = self.rules.traits
        if traits.chance or traits.numeric:
            return f"is worth {show_value(worth)}"
        return "wins" if worth > traits.par else "loses" if worth < traits.par else "draws"

    def _fault(self, play: _Play) -> tuple[str, Counterexample] | None:
        """The first move that costs some of the value of the start. A slip need not be punished."""
        for position, (name, text) in play.refusals.items():
            return name, self._example(play.places[position], text)
        left = ExplicitRules(self.rules.players, play.nodes)
        solved = Retrograde(left)
        solved.settle(Place.start(left))
        gets = {state: solved.values[play.seat][number] for state, number in solved.graph.number.items()}
        slack = self.slack + solved.error
        (value,) = self._values(play.seat, [self.start])
        if gets[0] >= value - slack:
            return None
        queue, seen = [(0, self.start, value)], {0}
        for position, place, due in queue:
            node = play.nodes[position]
            for move, result in successors(node):
                best, worth = self._values(play.seat, [place, play.places[result]])
                if position in play.choices and worth < due - slack:
                    text = f"you play {move}, which {self._gets(worth)}, but "
                    text += f"{self.solver.best_move(self._own(place))} {self._gets(best)}"
                    return "gives_up_value", self._example(place, text)
                owed = worth if isinstance(node, Chance) else due
                if result not in seen and gets[result] < owed - slack:
                    seen.add(result)
                    queue.append((result, place.child(move, play.places[result].state), owed))
        text = f"from here your moves can be led round for ever, though best play {self._gets(value)}"
        return "makes_no_progress", self._example(queue[-1][1], text)

    def _example(self, place: Place, text: str) -> Counterexample:
        own = self.session.rules
        board, position = own.board(place.state_in(own)), self.rules.show(place.state_in(self.rules))
        return Counterexample.after(place.played(), f"{text}.", position, board)
