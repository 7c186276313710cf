"""What the Snakemake rules do, as importable Python."""
