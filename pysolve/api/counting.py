"""The sizes of a game."""

from pysolve.api.base import PositionBase


class Counting(PositionBase):
    pass
