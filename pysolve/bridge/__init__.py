"""Runs the Prolog core in a worker process and talks to it."""
