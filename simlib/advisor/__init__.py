"""`simlib advise`: a small study for one table."""
