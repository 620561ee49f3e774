"""Text and pictures from results."""
