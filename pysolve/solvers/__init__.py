"""Which method answers a question: one table of methods in `plan`, and one `runner` that goes down it."""
