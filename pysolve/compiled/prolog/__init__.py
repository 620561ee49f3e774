"""The default engine's fast path: the integer form as Prolog arithmetic, under prolog/compiled/search.pl."""
