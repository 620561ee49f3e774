"""A solution in words."""

from collections.abc import Iterator, Sequence

from pysolve.model.errors import describe_play
from pysolve.model.numbers import Exact, Value, counted, show_estimate, show_value
from pysolve.model.result import Solution
from pysolve.model.rules import winner_takes

_ASSUMPTIONS = {"symmetry": "the declared symmetry", "parts": "the declared parts"}


def summary(solution: Solution) -> str:
    """The verdict, the values, best play and how it was found."""
    if solution.status == "unknown":
        return "\n".join([f"unknown: {solution.reason}", *_progress(solution)])
    lines = [verdict(solution), f"values: {_values(solution)}"]
    if solution.best_move is not None:
        lines.append(f"best move: {solution.best_move}")
    if len(solution.line) > 1:
        lines.append(f"best play: {describe_play(solution.line)}")
    if solution.distance:
        lines.append(
            f"distance: {counted(solution.distance, 'move')}, if the winner hurries and the loser delays"
        )
    if solution.moves:
        width = max(map(len, solution.moves))
        lines.append(f"each move's value for {solution.to_move or solution.players[0]}:")
        lengths = solution.distances if solution.distance or _any_searched(solution) else None
        for move, value in solution.moves.items():
            length = f"  in {counted(n, 'move')}" if lengths and (n := lengths[move]) else ""
            lines.append(f"  {move:<{width}}  {_shown(solution, value):>2}{length}")
    lines += solution.notes
    if solution.assumes:
        claims = " and ".join(_ASSUMPTIONS.get(claim, claim) for claim in solution.assumes)
        lines.append(f"this assumes {claims}, which `pysolve check` tests")
    nodes = counted(solution.nodes, "node")
    method = f"{solution.engine}, {solution.algorithm}"
    return "\n".join([*lines, f"{solution.status} ({method}, {nodes}, {solution.seconds:.2f} s)"])


def ending_in_words(players: Sequence[str], payoffs: Sequence[Exact]) -> str:
    for sign, verb in ((1, "wins"), (-1, "loses")):
        for seat, name in enumerate(players):
            if tuple(payoffs) == winner_takes(seat, len(players), sign):
                return f"{name} {verb}"
    if not any(payoffs):
        return "a draw"
    return ", ".join(f"{name} gets {show_value(p)}" for name, p in zip(players, payoffs, strict=True))


def _any_searched(solution: Solution) -> bool:
    """Every search knows the distance of a move that ends the game, which alone is not worth a column."""
    return any(distance not in (None, 1) for distance in (solution.distances or {}).values())


def _progress(solution: Solution) -> Iterator[str]:
    """How far a search had got when a limit stopped it."""
    if solution.nodes:
        yield f"stopped after {counted(solution.nodes, 'node')}"
    assuming = "".join(f", assuming {_ASSUMPTIONS.get(claim, claim)}" for claim in solution.assumes)
    for player, (low, high) in solution.details.get("bounds", {}).items():
        ends = [("exactly", low)] if low == high else [("at least", low), ("at most", high)]
        amount = " and ".join(f"{word} {show_value(end)}" for word, end in ends if end is not None)
        yield f"proved so far: {player} can guarantee {amount}{assuming}"


def verdict(solution: Solution) -> str:
    """One sentence that says who wins, or which question the values answer."""
    player = solution.to_move or solution.players[0]
    if solution.outcome is not None:
        return _who_wins(solution, player)
    value = _shown(solution, solution.values[player])
    if solution.status == "estimate":
        return f"estimate: {value} for {player}; nothing is proved"
    if solution.over:
        return "the game is over"
    if solution.algorithm == "maxn":
        return f"{player} gets {value} if each player maximises their own payoff; this is no guarantee"
    within = f" (to within {solution.error:.3g})" if solution.error else ""
    others = {1: " with best play", 2: ", whatever the other player does"}
    against = others.get(len(solution.players), ", whatever the others do")
    return f"{player} can guarantee {value}{within}{against}"


def _who_wins(solution: Solution, player: str) -> str:
    other = next(name for name in solution.players if name != player)
    if solution.over:
        ending = {"win": f"{player} has won", "loss": f"{player} has lost", "draw": "it is a draw"}
        return f"the game is over: {ending[str(solution.outcome)]}"
    value = solution.values[player]
    if solution.outcome != "draw" and abs(value) != 1:
        verb = "wins" if solution.outcome == "win" else "loses"
        return f"{player} {verb}: the most that {player} can guarantee is {show_value(value)}"
    if solution.outcome == "win":
        return f"{player} wins: {solution.best_move} leads to a position that {other} loses"
    if solution.outcome == "loss":
        return f"{player} loses: every move leads to a position that {other} wins"
    return f"a draw: neither {player} nor {other} can force a win"


def _values(solution: Solution) -> str:
    return ", ".join(f"{player} {_shown(solution, value)}" for player, value in solution.values.items())


def _shown(solution: Solution, value: Value) -> str:
    return show_estimate(value) if solution.status == "estimate" else show_value(value)
