"""The worker process that embeds Prolog, and the only importer of pyswip. Arguments: a file, and a goal."""

import sys

from pysolve.host.inside import end_with_parent, leave

if __name__ == "__main__":
    end_with_parent()
    from pyswip import Prolog

    server, goal = sys.argv[1:]
    # As character codes, a path needs no quoting.
    load = f"atom_codes(File, {[ord(character) for character in server]}), use_module(File, [])"
    list(Prolog.query(f"\\+ \\+ ({load}), {goal}"))
    leave()
