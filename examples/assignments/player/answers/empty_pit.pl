% It forgets that the pit may be empty.
choose(_, sow(3)).
