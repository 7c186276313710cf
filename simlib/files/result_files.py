"""The files in `results/NAME/`, and the pages in `reports/`."""

FORMAT_VERSION = 1
FILES = {
    "replicates": "replicates.parquet",
    "summary": "summary.csv",
    "comparisons": "comparisons.csv",
    "choices": "choices.csv",
    "record": "run.json",
}
PAGES = {
    "index": ("index.html", "README.md"),
    "replications": ("replications.html", "replications.md"),
}
