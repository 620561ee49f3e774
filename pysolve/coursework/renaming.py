"""Matches a student's moves to the reference's by what they do, where they have other names."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import combinations, takewhile
from random import Random
from typing import Any, NamedTuple

from pysolve.analysis.lockstep import Lockstep, Pair
from pysolve.analysis.survey import Survey
from pysolve.coursework.record import UNRECORDED, Play
from pysolve.model.errors import RuleError
from pysolve.model.moves import Move, joint_move
from pysolve.model.place import Place
from pysolve.model.rules import BatchedRules, Chance, End, Node, Rules, Simultaneous, State, Turn, successors

# Given the reference's moves in one position and the student's, what each of the student's stands for.
Pairing = Callable[[Sequence[Move], Sequence[Move]], dict[Move, Move]]

# The search for a pairing ends after so many moves of replay, or so many positions of the student's game.
_MOST_STEPS = 4_000_000
_MOST_POSITIONS = 20_000
_OPENING = 1000
# Fresh starts that may bring nothing, before and after this share of the plays follows some pairing.
_RESTARTS, _GOOD = (30, 2), 0.75
# A less likely pairing must fit this much better, or the luck of the sample would choose.
_MARGIN = 0.6


class Match(NamedTuple):
    pairing: Pairing
    # The shares of the sample's positions that differ, and of its plays that do not.
    misfit: float
    clean: float
    # Whether the names or their order suggested it, so that it is not the result of a search.
    evident: bool = True
    # Whether the moves keep their arguments, as in place(5) for mark(5).
    same_arguments: bool = False


def as_named(ours: Sequence[Move], theirs: Sequence[Move]) -> dict[Move, Move]:
    return {move: move for move in theirs}


class Renamed(BatchedRules[Pair]):
    """A student's rules under the reference's move names. A state is the reference's and the student's."""

    def __init__(self, reference: Rules, rules: Rules, pairing: Pairing) -> None:
        self._both, self._pairing = Lockstep(reference, rules, ("", "")), pairing
        self.players, self.traits, self.initial = rules.players, rules.traits, self._both.initial

    def nodes(self, states: Sequence[Pair]) -> list[Node | RuleError]:
        asked = [state for state in states if state[0] != UNRECORDED]
        ours = self._both.left.nodes([left for left, _ in asked])
        theirs = self._both.right.nodes([right for _, right in asked])
        found = dict(zip(asked, map(self._renamed, ours, theirs), strict=True))
        return [found.get(state) or End((self.traits.par,) * len(self.players)) for state in states]

    def view(self, state: Pair, player: int) -> Hashable:
        return self._both.right.view(state[1], player)

    def own_names(self, state: Pair) -> dict[Move, Move]:
        """For each move here, with the players seated as in the reference, what the student calls it."""
        node, own = self.node(state), self._both.right.node(state[1])
        if isinstance(node, Simultaneous) and isinstance(own, Simultaneous):
            pairs = zip(node.results, own.results, strict=True)
            return {
                joint_move([new[seat] for seat in self._both.seats]): joint_move(old) for new, old in pairs
            }
        return {new: old for (new, _), (old, _) in zip(successors(node), successors(own), strict=True)}

    def _renamed(self, ours: Node | RuleError, theirs: Node | RuleError) -> Node | RuleError:
        if isinstance(ours, RuleError) or isinstance(theirs, End | RuleError):
            return theirs
        results, wanted = dict(successors(ours)), _choices(ours)
        if isinstance(theirs, Simultaneous):
            seats = self._both.seats
            wanted = [wanted[seats.index(s)] if len(wanted) == len(seats) else () for s in range(len(seats))]
            each = [self._names(*pair) for pair in zip(wanted, theirs.choices, strict=True)]
            joint = {}
            for chosen, state in theirs.results.items():
                moves = tuple(names[move] for names, move in zip(each, chosen, strict=True))
                joint[moves] = results.get(joint_move([moves[seat] for seat in seats])), state
            return Simultaneous([list(names.values()) for names in each], joint)
        names = self._names(wanted[0] if wanted else (), _choices(theirs)[0])
        if isinstance(theirs, Chance):
            return Chance([(names[m], p, (results.get(names[m]), s)) for m, p, s in theirs.outcomes])
        renamed = [(names[move], (results.get(names[move]), state)) for move, state in theirs.moves]
        return Turn(theirs.player, renamed, theirs.information_set)

    def _names(self, ours: Sequence[Move], theirs: Sequence[Move]) -> dict[Move, Move]:
        paired = self._pairing(ours, theirs)
        return {move: paired.get(move) or Move(f"your {move}") for move in theirs}


def match_moves(reference: Rules, plays: Sequence[Play], rules: Rules) -> Match:
    """The pairing under which the student's game follows these plays of the reference best."""
    trial = _Trial(Lockstep(reference, rules, ("", "")), plays)
    named = best = trial.of(as_named)
    # A move too many or too few is no new name. That takes one of each, in the same position.
    if not trial.unlike_names:
        return named
    for number, pairing in enumerate(_by_arguments()):
        best = _better(best, trial.of(pairing)._replace(same_arguments=not number))
    if best.clean < _MARGIN and not trial.shares_names:
        best = _better(best, trial.by_behaviour())
    # Where names are shared, an odd one is more likely a wrong move, unless the plays bear the pairing out.
    return named if trial.shares_names and best.clean < 0.5 else best


def _better(held: Match, rival: Match) -> Match:
    return rival if rival.misfit < _MARGIN * held.misfit else held


def _choices(node: Node) -> Sequence[Sequence[Move]]:
    if isinstance(node, Simultaneous):
        return node.choices
    return [] if isinstance(node, End) else [[move for move, _ in successors(node)]]


@lru_cache(maxsize=2**14)
def _arguments(move: Move) -> tuple[int | str, ...]:
    """`mark(2,3)`, `2-3` and `[2,3]` have the same."""
    words = re.findall(r"(?:\d{1,9}|[^\W\d]+)(?![^\W\d]*\()", move)
    return tuple(int(word) if word.isdecimal() else word for word in words)


def _by_arguments() -> Iterator[Pairing]:
    """Another functor, then counting from another number, then the arguments in reverse."""

    def pairing(shift: int, step: int) -> Pairing:
        def paired(ours: Sequence[Move], theirs: Sequence[Move]) -> dict[Move, Move]:
            free = defaultdict(list)
            for move in ours:
                free[_arguments(move)].append(move)
            found = {}
            for move in sorted(theirs, key=lambda move: move not in ours):
                key = tuple(a + shift if isinstance(a, int) else a for a in _arguments(move))[::step]
                if alike := free[key]:
                    found[move] = alike.pop(alike.index(move) if move in alike else 0)
            # Such as `pass` and `skip`.
            left = [m for m in ours if m.isidentifier() and m not in found.values()]
            right = [m for m in theirs if m.isidentifier() and m not in found]
            return found | (dict(zip(right, left, strict=True)) if len(left) == len(right) else {})

        return paired

    return (pairing(shift, step) for step in (1, -1) for shift in (0, 1, -1))


def _in_order(ours: Sequence[Move], theirs: Sequence[Move]) -> dict[Move, Move]:
    return dict(zip(theirs, ours, strict=False))


def _by_table(table: dict[Move, Move]) -> Pairing:
    return lambda _, theirs: {move: table[move] for move in theirs if move in table}


def _natural(move: Move) -> list[tuple[bool, int | str]]:
    return [(isinstance(word, str), word) for word in _arguments(move)]


class _Position(NamedTuple):
    """What a replay needs of a node. A result is found by one move for each player who chooses."""

    label: Hashable
    choices: Sequence[Sequence[Move]]
    results: Mapping[Any, State]


class _Trial:
    """Replays the sample on the student's game under one pairing after another."""

    def __init__(self, both: Lockstep, plays: Sequence[Play]) -> None:
        self._both, self._steps = both, 0
        self._theirs: dict[State, _Position] = {}
        self._plays = [[self._step(*step) for step in play] for play in plays]
        self.unlike_names = False

    @cached_property
    def _names(self) -> list[list[Move]]:
        """Each side's moves, in the order in which they are first met."""
        return [_names_in(rules) for rules in (self._both.left, self._both.right)]

    @property
    def shares_names(self) -> bool:
        """Whether most of the names of one side are the other's too."""
        ours, theirs = map(set, self._names)
        return 2 * len(ours & theirs) > min(len(ours), len(theirs))

    def of(self, pairing: Pairing) -> Match:
        states = dict.fromkeys(range(len(self._plays)), self._both.right.initial)
        fits, depth = [0.0] * len(self._plays), 0
        while states:
            self._fetch(list(states.values()))
            for number, state in list(states.items()):
                (ours, chosen), theirs = self._plays[number][depth], self._theirs[state]
                fit, own = _compared(ours, theirs, chosen, pairing)
                fits[number] += fit
                if fit < 1 and not self.unlike_names:
                    pairs = zip(map(set, ours.choices), map(set, theirs.choices), strict=False)
                    self.unlike_names = any(a - b and b - a for a, b in pairs)
                if own in theirs.results and depth + 1 < len(self._plays[number]):
                    states[number] = theirs.results[own]
                else:
                    del states[number]
                self._steps += 1
            depth += 1
        shares = [fit / len(play) for fit, play in zip(fits, self._plays, strict=True)]
        return Match(pairing, 1 - sum(shares) / len(shares), shares.count(1) / len(shares))

    def by_behaviour(self) -> Match:
        """Pair the moves in order, and then exchange pairs for as long as the plays fit better."""
        ours, theirs = self._names
        tables = [
            _in_order(ours, theirs),
            _in_order(sorted(ours, key=_natural), sorted(theirs, key=_natural)),
        ]
        starts = [self.of(_by_table(table)) for table in tables]
        best = _better(_better(*starts), self.of(_in_order))
        table, random, searched = tables[starts[1].misfit < starts[0].misfit], Random(0), best
        targets: list[Move | None] = [table.get(move) for move in theirs]
        targets += [move for move in ours if move not in table.values()]
        idle = 0
        while searched.misfit and idle < _RESTARTS[searched.clean >= _GOOD] and not self._spent():
            found = self._climbed(targets, random)
            searched, idle = (found, 0) if found.misfit < searched.misfit else (searched, idle + 1)
            random.shuffle(targets)
        return _better(best, searched)

    def _climbed(self, targets: list[Move | None], random: Random) -> Match:
        def followed() -> int:
            return self._followed(dict(zip(targets, self._names[1], strict=False)))

        best, improved = followed(), True
        swaps = list(combinations(range(min(len(targets), _OPENING)), 2))
        while improved:
            improved = False
            random.shuffle(swaps)
            for a, b in takewhile(lambda _: not self._spent(), swaps):
                targets[a], targets[b] = targets[b], targets[a]
                if (count := followed()) > best:
                    best, improved = count, True
                else:
                    targets[a], targets[b] = targets[b], targets[a]
        table = {move: target for move, target in zip(self._names[1], targets, strict=False) if target}
        return self.of(_by_table(table))._replace(evident=False)

    def _followed(self, own: Mapping[Move | None, Move]) -> int:
        """A quick measure: the positions that look alike, and more for a play that ends alike."""
        count, known = 0, self._theirs
        for play in self._plays:
            state = self._both.right.initial
            for ours, chosen in play:
                if state not in known:
                    self._fetch([state])
                label, _, results = known[state]
                if label == ours.label and len(results) == len(ours.results):
                    count += 1 if chosen else len(play)
                if (state := results.get(tuple(map(own.get, chosen)))) is None:
                    break
            self._steps += len(play)
        return count

    def _spent(self) -> bool:
        return self._steps > _MOST_STEPS or len(self._theirs) > _MOST_POSITIONS

    def _step(self, state: State, move: Move | None) -> tuple[_Position, tuple[Move, ...]]:
        node = self._both.left.node(state)
        if isinstance(node, Simultaneous):
            chosen = next((each for each in node.results if joint_move(each) == move), ())
        else:
            chosen = () if move is None else (move,)
        return self._position(node, self._both.left), chosen

    def _fetch(self, states: Sequence[State]) -> None:
        new = [state for state in dict.fromkeys(states) if state not in self._theirs]
        for state, node in zip(new, self._both.right.nodes(new), strict=True):
            if isinstance(node, RuleError):
                self._theirs[state] = _Position("fault", [], {})
            else:
                self._theirs[state] = self._position(self._both.seated(node), self._both.right)

    def _position(self, node: Node, rules: Rules) -> _Position:
        if isinstance(node, Simultaneous):
            return _Position("all", node.choices, node.results)
        label: Hashable = node.player if isinstance(node, Turn) else "chance"
        if isinstance(node, End):
            label = self._both.payoffs(node, rules)
        return _Position(label, _choices(node), {(move,): state for move, state in successors(node)})


def _names_in(rules: Rules) -> list[Move]:
    nodes = [
        node for _, node in Survey(Place.start(rules), _OPENING).visits() if not isinstance(node, RuleError)
    ]
    return list(dict.fromkeys(move for node in nodes for moves in _choices(node) for move in moves))


def _compared(
    ours: _Position, theirs: _Position, chosen: tuple[Move, ...], pairing: Pairing
) -> tuple[float, tuple[Move | None, ...]]:
    """How alike two positions are, from 0 to 1, and the student's names for the moves chosen."""
    if len(ours.choices) != len(theirs.choices):
        return 0, ()
    fit, own = float(ours.label == theirs.label), []
    for index, (legal, allowed) in enumerate(zip(ours.choices, theirs.choices, strict=True)):
        names = {move: name for name, move in pairing(legal, allowed).items()}
        shared = len(names.keys() & legal)
        fit *= shared / (len(legal) + len(allowed) - shared)
        own.append(names.get(chosen[index]) if chosen else None)
    return fit, tuple(own)
