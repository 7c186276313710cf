"""Replicates, their truths, and the measures over them."""
