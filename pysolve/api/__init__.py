"""The Python interface: loads games and hands each question to the right engine."""
