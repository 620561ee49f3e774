"""Certificates and their checker, explanations, and sums of impartial games."""
