"""One module a command: `configure(parser)` adds its arguments, and `run(args)` gives the exit status."""
