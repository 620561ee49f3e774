def choose(game, heaps):
    """Leave heaps whose sizes have an exclusive or of 0."""
    return next(move for move, (a, b, c) in game.moves(heaps) if a ^ b ^ c == 0)
