def estimate(state, player):
    """This finds every position equally good. `state["seeds"][player, 0]` is the player's store."""
    return 0
