"""Write down the rules of a game, and get a proof of who wins.

>>> import pysolve
>>> pysolve.load("grundy.pl").solve().outcome
'loss'
"""

from importlib import import_module

import lazy_loader

__version__ = "0.1.0"

# The public names are listed in __init__.pyi. Each is imported on first use, so a command starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def load_ipython_extension(shell: object) -> None:
    # By name, as every layer imports this file.
    import_module("pysolve.api.magics").register(shell)
