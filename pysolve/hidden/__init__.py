"""Games that minimax cannot solve: hidden information, simultaneous moves and the normal form."""
