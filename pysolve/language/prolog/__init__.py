"""The back end that writes the typed tree as a readable Prolog program."""
