from math import inf


def alphabeta(game, state, alpha=-inf, beta=inf):
    """A best move in this state, and the value for max."""
    payoff = game.leaf(state)
    if payoff is not None:
        return None, payoff
    raise NotImplementedError("search game.moves(state)")
