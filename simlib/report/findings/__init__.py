"""Sentences computed from the tables. None names a winner inside Monte Carlo error."""
