"""A student's rules behind the one protocol, running in the student's process."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import product
from typing import Any

from pysolve.coursework.runners import PythonRunner
from pysolve.model.errors import Location, NotApplicable, RuleError
from pysolve.model.moves import Move, find_move, unquote
from pysolve.model.rules import BatchedRules, Chance, End, Node, Simultaneous, State, Traits, Turn


class HostedRules(BatchedRules):
    """Rules in any format but Prolog. `hosts/rules.py` is the other half."""

    def __init__(self, runner: PythonRunner, description: dict[str, Any], names: Sequence[Move]) -> None:
        """`names` are the moves of the reference game."""
        self._named = cache(lambda move: _as_in(names, move))
        self._runner = runner
        self._known: dict[int, Node | RuleError] = {}
        self.players = tuple(description["players"])
        self.traits = Traits(**description["traits"])
        self.initial = 0

    def nodes(self, states: Sequence[State]) -> list[Node | RuleError]:
        if missing := [state for state in states if state not in self._known]:
            found = [_node(reply, self._named) for reply in self._runner.ask("nodes", missing)]
            self._known.update(zip(missing, found, strict=True))
        return [self._known[state] for state in states]

    def view(self, state: State, player: int) -> Hashable:
        key = self._runner.ask("view", state, player)
        if key is None:
            raise NotApplicable("these rules give no view")
        if isinstance(key, str):
            raise RuleError(key)
        return int(key)


def _as_in(names: Sequence[Move], move: str) -> Move:
    """Python's "mark(1)" is a quoted atom, but a student who writes it means the term."""
    quoted = move != unquote(move) and move not in names
    return (quoted and find_move(unquote(move), names)) or Move(move)


def _node(reply: list[Any], named: Callable[[str], Move]) -> Node | RuleError:
    match reply:
        case ["turn", player, moves, information_set]:
            return Turn(player, [(named(move), state) for move, state in moves], information_set)
        case ["end", payoffs, player]:
            return End(tuple(payoffs), player)
        case ["chance", outcomes]:
            return Chance([(named(move), odds, state) for move, odds, state in outcomes])
        case ["simultaneous", names, states]:
            choices = [list(map(named, moves)) for moves in names]
            return Simultaneous(choices, dict(zip(product(*choices), states, strict=True)))
    _, place, message = reply
    return RuleError(message, place and Location(*place))
