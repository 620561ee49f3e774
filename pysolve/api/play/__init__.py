"""The solver as a player, against people or against a fixed strategy."""
