"""What every other layer shares: the game protocol, moves, numbers, limits and errors."""
