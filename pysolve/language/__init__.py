"""The rule language: one typed tree, run in Python or written out as Prolog."""
