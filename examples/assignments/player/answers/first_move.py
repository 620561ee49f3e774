def choose(game, state):
    move, _ = game.moves(state)[0]
    return move
