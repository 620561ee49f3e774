"""File formats: text in, a game or Prolog text out."""
