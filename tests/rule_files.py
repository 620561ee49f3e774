"""Writes the rules files that tests load."""


def saved(folder, content, name="g.pl"):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
