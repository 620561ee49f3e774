"""Proofs and explanations."""

from pysolve.api.base import PositionBase


class Proving(PositionBase):
    pass
