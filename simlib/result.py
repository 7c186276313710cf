"""A scenario's results, in memory and as stored in `results/NAME/`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from simlib.errors import InputError
from simlib.result_files import FILES, FORMAT_VERSION

_TEXT = ["data", "learner", "scheme", "versus", "metric", "failure", "warning"]


@dataclass(frozen=True, repr=False)
class Result:
    summary: pd.DataFrame  # a row for each cell
    replicates: pd.DataFrame  # a row for each cell and replicate
    comparisons: pd.DataFrame  # a row for each pair of schemes on the same datasets
    record: dict[str, Any]  # the resolved scenario, package versions and the format version

    @property
    def not_applicable(self) -> pd.DataFrame:
        """The cells that were not run, and why."""
        columns = ["data", "n", "learner", "scheme", "metric", "reason"]
        return pd.DataFrame(self.record["not_applicable"], columns=columns)

    def __repr__(self) -> str:
        shown = ["data", "n", "learner", "scheme", "metric", "truth", "bias", "sd", "rmse", "failed"]
        return f"{self.record['title']}\n{self.summary[shown]}"


def load(folder: str | Path) -> Result:
    """Open the results that a run stored in `results/NAME`."""
    paths = {name: Path(folder, file) for name, file in FILES.items()}
    for path in paths.values():
        if not path.is_file():
            raise InputError(f"{path} is missing. Run the study to compute it.")
    record = json.loads(paths["record"].read_text(encoding="utf-8"))
    if record["format_version"] > FORMAT_VERSION:
        raise InputError(f"{folder} was written by a newer simlib. Upgrade to open it.")
    summary, comparisons = _read_csv(paths["summary"]), _read_csv(paths["comparisons"])
    return Result(summary, pd.read_parquet(paths["replicates"]), comparisons, record)


def _read_csv(path: Path) -> pd.DataFrame:
    """A label such as `NA` or `10` stays text."""
    return pd.read_csv(
        path,
        dtype=dict.fromkeys(_TEXT, "str"),
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
    )
