"""A game as a user's `choose` or `estimate` in Python sees it. The rules are elsewhere, and are asked."""

import inspect
import marshal
import time
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

About = tuple[Any, Any, list[tuple[Any, Any, Any]]]


class Variables(Mapping[str, Any]):
    """A position of a .game file: its variables by name. It can be a key, and is unpacked when first read."""

    def __init__(self, position: Hashable, packed: str) -> None:
        self._position, self._packed = position, packed

    @cached_property
    def _values(self) -> dict[str, Any]:
        return dict(marshal.loads(bytes.fromhex(self._packed)))

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            raise KeyError(f"{name!r} is not one of the variables: {', '.join(self._values)}")
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        return self._position == other._position if isinstance(other, Variables) else self._values == other

    def __hash__(self) -> int:
        return hash(self._position)

    def __repr__(self) -> str:
        return repr(self._values)


class Game:
    """`ask` gives a position's mover, ending and moves. It is asked about each state once."""

    def __init__(self, ask: Callable[[Any], Any], players: Sequence[str] = ()) -> None:
        self.players = tuple(players)
        self.me: str | None = None
        self._ask = ask
        self._deadline = 0.0
        self._positions: dict[Hashable, Any] = {}
        self._known: dict[Hashable, About] = {}

    def to_move(self, state: Hashable) -> Any:
        return self._about(state)[0]

    def ending(self, state: Hashable) -> Any:
        return self._about(state)[1]

    def moves(self, state: Hashable) -> list[tuple[Any, Any]]:
        return [(move, result) for move, odds, result in self._about(state)[2] if odds is None]

    def chance(self, state: Hashable) -> list[tuple[Any, Any, Any]]:
        return [outcome for outcome in self._about(state)[2] if outcome[1] is not None]

    def time_left(self) -> float:
        """Seconds of processor time for this move, in a match."""
        return self._deadline - time.process_time()

    def _begin_turn(self, seat: int, seconds: float) -> None:
        self.me, self._deadline = self.players[seat], time.process_time() + seconds
        self._known = {}

    def _meet(self, state: Any, position: Any) -> Any:
        if isinstance(state, dict) and "variables" in state:
            return Variables(position, state["variables"])
        state = marshal.loads(bytes.fromhex(state["value"])) if isinstance(state, dict) else frozen(state)
        self._positions[state] = position
        return state

    def _about(self, state: Hashable) -> About:
        if state not in self._known:
            position = state._position if isinstance(state, Variables) else self._positions.get(state)
            if position is None or (told := self._ask(position)) is None:
                raise ValueError(f"{state!r} is not a state that the game gave you")
            mover, ending, moves = told
            results = [(frozen(move), odds, self._meet(*result)) for move, odds, *result in moves]
            self._known[state] = frozen(mover), frozen(ending), results
        return self._known[state]


def required(function: Callable[..., Any]) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.default is each.empty]


def estimator(function: Callable[..., Any], game: Game) -> Callable[[Any, int], Any]:
    """`estimate(game, state, player)`, from which `game` or `player` may be left out, by state and seat."""
    names = required(function)
    first = [game] * (len(names) > 2 or (len(names) == 2 and names[0] == "game"))
    told = len(names) > len(first) + 1

    def estimate(state: Any, seat: int) -> Any:
        game.me = game.players[seat]
        return function(*first, state, *[game.me] * told)

    return estimate


def frozen(value: Any) -> Any:
    return tuple(map(frozen, value)) if isinstance(value, list) else value
