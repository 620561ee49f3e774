"""Checking the rules, and one engine against another."""

from pysolve.api.base import PositionBase


class Checking(PositionBase):
    pass
