"""From ground GDL to the integer form, by way of a propositional network."""
