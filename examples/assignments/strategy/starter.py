def choose(game, heaps):
    """This plays the first legal move. Make it play a winning one."""
    move, _ = game.moves(heaps)[0]
    return move
