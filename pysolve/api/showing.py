"""Showing the search."""

from pysolve.api.base import PositionBase


class Showing(PositionBase):
    pass
