"""From syntax to the typed tree: names, types, constants and domains."""
