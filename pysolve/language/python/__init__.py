"""The back end that runs the typed tree as generated Python."""
