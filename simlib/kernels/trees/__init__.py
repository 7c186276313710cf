"""Trees, and their ensembles."""
