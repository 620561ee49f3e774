"""The graph algorithms that solvers and analyses share."""
