"""A scenario's outcomes as tables, and those tables as stored."""
