"""The files in `results/NAME/`."""

FORMAT_VERSION = 1
FILES = {
    "replicates": "replicates.parquet",
    "summary": "summary.csv",
    "comparisons": "comparisons.csv",
    "choices": "choices.csv",
    "record": "run.json",
}
