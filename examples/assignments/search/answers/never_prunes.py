# Faulty: the bounds are not passed down, so nothing is ever cut.
from math import inf


def alphabeta(game, state, alpha=-inf, beta=inf):
    payoff = game.leaf(state)
    if payoff is not None:
        return None, payoff
    maximising = game.to_move(state) == "max"
    best_move, best = None, -inf if maximising else inf
    for move, result in game.moves(state):
        _, value = alphabeta(game, result)
        if value > best if maximising else value < best:
            best_move, best = move, value
        if maximising:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break
    return best_move, best
