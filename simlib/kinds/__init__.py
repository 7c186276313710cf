"""The four families, each with its contract in `base.py`, and where they meet."""
