def estimate(state, player):
    """A seed in a store is safe. One in a pit is only likely to stay on its side."""
    return sum(
        (1 if owner == player else -1) * (count if pit == 0 else count / 4)
        for (owner, pit), count in state["seeds"].items()
    )
