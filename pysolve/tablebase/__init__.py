"""Every position solved: the file, its keys, its checker, and answers from it."""
