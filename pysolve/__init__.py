"""Write down the rules of a game, and get a proof of who wins."""
