"""Writing, naming and keeping files."""
