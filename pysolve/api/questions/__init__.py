"""The work behind each method of a position. A module loads on first use, so a command starts quickly."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
