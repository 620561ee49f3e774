"""Games written for easyAI or OpenSpiel, as classes with `players`, `initial` and `node(state)`.

They are known by their methods, so neither library is imported to find out.
"""

import inspect
import io
import re
from collections.abc import Hashable, Mapping, Set
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from types import ModuleType, SimpleNamespace
from typing import Any

from pysolve.model.errors import InputError
from pysolve.model.moves import Move, name_apart, notation
from pysolve.model.numbers import exact
from pysolve.model.rules import Chance, End, Node, Simultaneous, Turn


@dataclass(frozen=True)
class Snapshot:
    """A library's own position, which is never changed again, and what tells it from all others."""

    key: Hashable
    position: Any = field(compare=False, repr=False)


class Adapter:
    """`original` is the user's object, and faults are reported near its method `entry`."""

    original: Any
    entry: str
    name: str


def made(game: type) -> object:
    """An instance. easyAI's classes ask for two players, on which some keep their pieces."""
    if _has(game, "possible_moves", "make_move") and "players" in inspect.signature(game).parameters:
        return game(players=[SimpleNamespace(name=name) for name in EasyAiGame.players])
    return game()


def adapted(game: Any) -> object:
    if _has(game, "node"):
        return game
    if _has(game, "possible_moves", "make_move", "is_over"):
        return EasyAiGame(game)
    if _has(game, "new_initial_state", "get_type"):
        return OpenSpielGame(game, None)
    if _has(game, "get_game", "legal_actions", "history"):
        return OpenSpielGame(game.get_game(), game.clone())
    return game


def _has(game: object, *methods: str) -> bool:
    return all(inspect.getattr_static(game, method, None) is not None for method in methods)


def _move(move: Any) -> Move:
    """Both libraries write numbers as text, and NumPy has numbers of its own."""
    if isinstance(move, str) and re.fullmatch(r"0|-?[1-9][0-9]{0,17}", move):
        return Move(move)
    return notation(move.tolist() if hasattr(move, "tolist") else move)


class EasyAiGame(Adapter):
    players = ("player1", "player2")
    entry = "make_move"

    def __init__(self, game: Any) -> None:
        self.original, self.name = game, type(game).__name__
        # Version 1 of easyAI has the second name.
        self._turn = next((name for name in ("current_player", "nplayer") if hasattr(game, name)), "")
        if not self._turn:
            raise InputError(f"{self.name} does not say who starts", hint="set self.current_player = 1")
        if not any(_has(game, method) for method in ("scoring", "win", "lose")):
            hint = (
                "add scoring(self), the score of the player to move: -1 for a loss, 0 for a draw, 1 for a win"
            )
            raise InputError(f"{self.name} does not say who has won", hint=hint)
        if _has(game, "scoring"):
            self.estimate = self._score
        else:
            self.numeric = False
        if _has(game, "show"):
            self.show = self._show
        # A player's search, with its tables, is no part of the position.
        searches = (getattr(player, "AI_algo", None) for player in getattr(game, "players", None) or ())
        self._shared = {id(search): search for search in searches if search is not None}
        self.initial = self._snapshot(self._copy(game))

    def node(self, state: Snapshot) -> Node:
        seat = self._seat(state.position)
        if state.position.is_over():
            return End((self._score(state, 0), self._score(state, 1)), seat)
        moves = []
        for move in state.position.possible_moves():
            after = self._copy(state.position)
            name = _move(move)
            after.make_move(deepcopy(move))
            if _has(after, "switch_player"):
                after.switch_player()
            else:
                setattr(after, self._turn, 2 - self._seat(after))
            moves.append((name, self._snapshot(after)))
        return Turn(seat, moves)

    def _seat(self, game: Any) -> int:
        if (number := getattr(game, self._turn)) not in (1, 2):
            raise ValueError(f"{self._turn} must be 1 or 2, not {number!r}")
        return int(number) - 1

    def _score(self, state: Snapshot, player: int) -> Any:
        game = state.position
        if _has(game, "scoring"):
            score = game.scoring()
            score = exact(score.item() if hasattr(score, "item") else score)
        else:
            score = bool(_has(game, "win") and game.win()) - bool(_has(game, "lose") and game.lose())
        return score if player == self._seat(game) else -score

    def _show(self, state: Snapshot) -> str:
        with redirect_stdout(io.StringIO()) as printed:
            state.position.show()
        return printed.getvalue().strip("\n")

    def _copy(self, game: Any) -> Any:
        return deepcopy(game, dict(self._shared))

    def _snapshot(self, game: Any) -> Snapshot:
        """The key has every attribute, as `ttentry` often leaves out whose turn it is."""
        return Snapshot(self._frozen(game, ()), game)

    def _frozen(self, value: Any, inside: tuple[int, ...]) -> Hashable:
        if (
            value is None
            or isinstance(value, int | float | str | bytes | type | ModuleType)
            or inspect.isfunction(value)
        ):
            return value
        if id(value) in self._shared:
            return None
        if id(value) in inside:
            return "within", inside.index(id(value))
        inside = (*inside, id(value))
        if type(value) in (list, tuple):
            return tuple(self._frozen(item, inside) for item in value)
        if isinstance(value, Set):
            return frozenset(self._frozen(item, inside) for item in value)
        if type(value) is dict:
            return tuple(self._frozen(pair, inside) for pair in value.items())
        # What `deepcopy` copies is all that there is to a position.
        recipe = value.__reduce_ex__(4)
        if isinstance(recipe, str):
            return recipe
        return type(value), *(
            self._frozen(part if at < 2 else list(part or ()), inside) for at, part in enumerate(recipe[1:5])
        )


class OpenSpielGame(Adapter):
    """A position is known by its history, as its text may leave things out."""

    entry = "new_initial_state"

    def __init__(self, game: Any, start: Any) -> None:
        kind = game.get_type()
        self.original, self.name = game, kind.short_name
        self.hidden = kind.information.name == "IMPERFECT_INFORMATION"
        self.simultaneous = kind.dynamics.name == "SIMULTANEOUS"
        obstacles = {
            "it is a mean-field game": kind.dynamics.name == "MEAN_FIELD",
            "it does not list its chance outcomes": kind.chance_mode.name == "SAMPLED_STOCHASTIC",
            "it has no information states": self.hidden and not kind.provides_information_state_string,
            "its players do not know the position to start from": self.hidden and start and start.history(),
        }
        for obstacle, holds in obstacles.items():
            if holds:
                raise InputError(f"{self.name} cannot be solved, as {obstacle}")
        if self.hidden and self.simultaneous:
            import pyspiel

            game, start, self.simultaneous = pyspiel.convert_to_turn_based(game), None, False
        self._game = game
        self.players = tuple(f"player{seat}" for seat in range(game.num_players()))
        self.initial = self._snapshot(game.new_initial_state() if start is None else start)

    def node(self, state: Snapshot) -> Node:
        at = state.position
        if at.is_terminal():
            return End(tuple(at.returns()))
        if at.is_simultaneous_node():
            return self._simultaneous(at)
        seat = at.current_player()
        if at.is_chance_node():
            odds = {action: exact(probability) for action, probability in at.chance_outcomes()}
            # The floats need not sum to exactly 1.
            total = Fraction(sum(odds.values()))
            total = total if abs(total - 1) < Fraction(1, 10**6) else Fraction(1)
            named = self._named(at, seat, list(odds)).items()
            return Chance(
                [(name, Fraction(odds[a], total), self._snapshot(at.child(a))) for name, a in named]
            )
        named = self._named(at, seat, at.legal_actions()).items()
        known = at.information_state_string(seat) if self.hidden else None
        return Turn(seat, [(name, self._snapshot(at.child(action))) for name, action in named], known)

    def show(self, state: Snapshot) -> str:
        return str(state.position).rstrip()

    def _simultaneous(self, at: Any) -> Simultaneous:
        # A player with no action gives OpenSpiel's invalid one.
        choices = [
            self._named(at, seat, at.legal_actions(seat)) or {Move("pass"): -1}
            for seat, _ in enumerate(self.players)
        ]
        results = {}
        for names in product(*choices):
            after = at.clone()
            after.apply_actions([actions[name] for actions, name in zip(choices, names, strict=True)])
            results[names] = self._snapshot(after)
        return Simultaneous([list(actions) for actions in choices], results)

    def _named(self, at: Any, seat: int, actions: list[int]) -> Mapping[Move, int]:
        names = name_apart(_move(at.action_to_string(seat, action)) for action in actions)
        return dict(zip(names, actions, strict=True))

    def _snapshot(self, at: Any) -> Snapshot:
        return Snapshot(tuple(at.history()), at)
