"""Positions, values and faults, as the page shows them."""

from collections.abc import Sequence
from typing import Any

from pysolve.analysis.problems import Problem
from pysolve.api.answers.result import Result
from pysolve.model.errors import PysolveError
from pysolve.model.moves import Move
from pysolve.model.numbers import Value, counted, show_estimate, show_value
from pysolve.model.place import Place
from pysolve.model.rules import Chance, End, Square, Traits, changed_squares, mover, successors
from pysolve.render.picture import Item, Picture
from pysolve.render.summary import ending_in_words
from pysolve.render.svg import svg

MAX_MOVES = 500
_LARGEST_SIDE = 26
_LONGEST_MARK = 3


def position_view(place: Place) -> dict[str, Any]:
    node, players = place.node(), place.rules.players
    seat, moves = mover(node), [move for move, _ in successors(node)]
    odds = {move: show_value(p) for move, p, _ in node.outcomes} if isinstance(node, Chance) else {}
    board, squares = _board(place)
    return {
        "players": players,
        "to_move": None if seat is None else players[seat],
        "ending": ending_in_words(players, node.payoffs) if isinstance(node, End) else None,
        "chance": isinstance(node, Chance),
        "text": place.ask(place.rules.show),
        "board": board and {"rows": board, "svg": svg(Picture(Item(shape="plain", board=board)))},
        "moves": [
            {"name": move, "squares": squares.get(move, []), "odds": odds.get(move)}
            for move in moves[:MAX_MOVES]
        ],
        "omitted": max(0, len(moves) - MAX_MOVES),
    }


def values_view(result: Result, traits: Traits) -> dict[str, Any]:
    """Each move's worth to the mover. Only a proved value is called a win or a loss."""
    worded = result.outcome is not None and (not traits.numeric or traits.payoffs_unmentioned)

    distances = result.distances or {}
    worths = {move: (value, distances.get(move)) for move, value in (result.moves or {}).items()}
    # A winner hurries and a loser delays.
    order = sorted(
        set(worths.values()), key=lambda w: (-w[0], (w[1] or 0) * (1 if w[0] > traits.par else -1))
    )
    ranks = {worth: rank for rank, worth in enumerate(order)}

    def verdict(value: Value, distance: int | None) -> dict[str, Any]:
        tone = "win" if value > traits.par else "loss" if value < traits.par else "draw"
        label = tone if worded else "≈" * (result.status != "exact") + show_estimate(value)
        length = "" if distance is None else f" in {distance}"
        return {"tone": tone, "label": label + length, "rank": ranks[value, distance]}

    return {
        "status": result.status,
        "summary": result.reason or str(result).partition("\n")[0],
        "work": f"{result.method}, {counted(result.nodes, 'position')}" if result.method else "",
        "moves": {move: verdict(*worth) for move, worth in worths.items()},
    }


def fault_view(fault: PysolveError | Problem, name: str) -> dict[str, Any]:
    """It has a line only if that is in the file called `name`, which is the one in the editor."""
    at = fault.location
    here = at if at and at.file == name else None
    return {
        "message": fault.message if here or not at else f"{at}: {fault.message}",
        "hint": fault.hint,
        "line": here and here.line,
        "column": here and here.column,
        "moves": fault.moves,
    }


def _board(place: Place) -> tuple[Sequence[Sequence[str]] | None, dict[Move, list[Square]]]:
    """The cells, and the squares that one clicks to make each move."""
    rules = place.rules
    board = place.ask(rules.board)
    if board and board[0]:
        fits = max(len(board), len(board[0])) <= _LARGEST_SIDE
        return (board, place.ask(rules.touched)) if fits else (None, {})
    board = _printed_board(place)
    if board is None:
        return None, {}
    children = place.children()[:MAX_MOVES]
    return board, {
        Move(child.move): changed_squares(board, _printed_board(child) or ()) for child in children
    }


def _printed_board(place: Place) -> list[list[str]] | None:
    """Rules that have no board may still print one, as equal rows of short marks."""
    rows = [line.split() for line in place.ask(place.rules.show).splitlines() if line.strip()]
    if not (2 <= len(rows) <= _LARGEST_SIDE and len(set(map(len, rows))) == 1 and len(rows[0]) > 1):
        return None
    if len(rows[0]) > _LARGEST_SIDE or any(len(mark) > _LONGEST_MARK for row in rows for mark in row):
        return None
    return [["" if mark in "._" else mark for mark in row] for row in rows]
