"""Sentences computed from the tables. An effect must pass a threshold and Monte Carlo error."""
