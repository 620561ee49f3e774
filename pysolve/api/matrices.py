"""The normal form."""

from pysolve.api.base import PositionBase


class Matrices(PositionBase):
    pass
