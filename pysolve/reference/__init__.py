"""Plain Python solvers. They share no search code with any other engine."""
