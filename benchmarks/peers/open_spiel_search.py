"""OpenSpiel's alpha-beta on its own C++ games. It has no Domineering.

Run as `python -m benchmarks.peers.open_spiel_search GAME SIZE...`. Prints the value for the first player.
"""

import sys

import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

PARAMETERS = {"connect_four": ("columns", "rows"), "mnk": ("m", "n", "k")}

if __name__ == "__main__":
    name = sys.argv[1]
    game = pyspiel.load_game(name, dict(zip(PARAMETERS[name], map(int, sys.argv[2:]), strict=True)))
    value, _ = alpha_beta_search(game, maximum_depth=game.max_game_length())
    print(round(value))
