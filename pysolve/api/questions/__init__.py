"""The methods of a position, one group of questions a file."""
