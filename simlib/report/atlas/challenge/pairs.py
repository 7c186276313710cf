"""Each challenger beside the recommended scheme: in one setting, and pooled over many."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from simlib.errors import InputError
from simlib.report.atlas import pooled
from simlib.report.atlas.design import RECOMMENDED
from simlib.report.atlas.pooled import METRICS, SETTING, Parts, once, usual_metrics
from simlib.report.atlas.standing import geometric_mean, mean
from simlib.report.atlas.stored import setting_traits
from simlib.report.measured import Measured
from simlib.results.result import Result

_TASKS = {"mse": "regression: MSE", "error_rate": "classification: error rate"}


class Pooled(NamedTuple):
    """One challenger over some settings. `_recommended` is on the same datasets."""

    settings: int
    populations: int
    rmse_ratio: Measured
    closer: float  # the share of the settings
    coverage: Measured
    coverage_recommended: Measured
    width_ratio: float
    fits: float
    fits_recommended: float

    @classmethod
    def of(cls, cells: pd.DataFrame) -> "Pooled":
        return cls(
            len(cells),
            cells.data.nunique(),
            geometric_mean(cells.rmse_ratio, cells.data),
            float((cells.rmse_ratio < 1).mean()),
            mean(cells.coverage, cells.data),
            mean(cells.coverage_recommended, cells.data),
            cells.width_ratio.dropna().median(),
            cells.fits.median(),
            cells.fits_recommended.median(),
        )


class Challenger(NamedTuple):
    label: str
    name: str
    cells: pd.DataFrame  # a row for each setting and metric in which it could be compared
    summary: pd.DataFrame  # of all the cells that it ran
    refusals: list[str]

    @property
    def main(self) -> pd.DataFrame:
        """MSE and error rate, as in the atlas; or else the metrics that it does suit."""
        return usual if len(usual := usual_metrics(self.cells)) else self.cells

    @property
    def failure(self) -> str:
        """The commonest reason for which a replicate failed."""
        counts = self.summary.groupby("failure").failed.sum()
        return str(counts.idxmax()) if len(counts) else ""

    def by_task(self) -> Parts:
        """The headline's settings, those of them on real tables, and then each metric's."""
        names = _TASKS | {k: v for k, v in METRICS.items() if k not in _TASKS}
        names |= {key: key for key in self.cells.metric.unique() if key not in names}
        parts = pooled.overall(self.main)
        parts |= {name: self.cells[self.cells.metric == key] for key, name in names.items()}
        return {name: part for name, part in parts.items() if len(part)}

    def breakdowns(self) -> dict[str, Parts]:
        size, learner = pooled.by_size(self.main), pooled.by_learner(self.main)
        return {"task": self.by_task(), "size": size, "learner": learner}


def paired(defenders: Sequence[Result], rivals: Sequence[Result]) -> list[Challenger]:
    """Set each of the rivals' schemes against the recommended one, scenario by scenario."""
    cells = once(pd.concat(map(_cells, defenders, rivals), ignore_index=True))
    summary = pd.concat([each.summary for each in rivals])
    skipped = pd.concat([each.not_applicable for each in rivals])
    found = []
    for entry in rivals[0].record["entries"]["scheme"]:
        label = entry["label"]
        name = f"{label} (plug-in)" if entry["name"] == RECOMMENDED else entry["name"]
        own = cells[cells.scheme == label], summary[summary.scheme == label]
        reasons = skipped[skipped.scheme == label].reason.value_counts().index
        found.append(challenger := Challenger(label, name, *own, list(reasons)))
        if challenger.cells.empty:
            why = challenger.failure or "one side has no error at all"
            raise InputError(f"{label} could not be compared in any setting: {why}")
    return found


def _cells(defender: Result, rival: Result) -> pd.DataFrame:
    """Both sides' measures in each cell, from the replicates that both completed."""
    keys = [*SETTING, "scheme"]
    rows = _errors(rival).merge(
        _errors(defender).drop(columns="scheme"),
        on=[*SETTING, "replicate"],
        suffixes=("", "_recommended"),
    )
    intervals = ["coverage", "coverage_recommended", "width", "width_recommended"]
    rows.loc[rows[intervals].isna().any(axis=1), intervals] = np.nan
    groups = rows.drop(columns="replicate").groupby(keys, sort=False)
    means, widths = groups.mean(), groups[intervals[2:]].median()
    cells = pd.DataFrame(
        {
            "replicates": groups.size(),
            "rmse": means.square**0.5,
            "rmse_recommended": means.square_recommended**0.5,
            # Rounding error must not make a scheme beat its own copy.
            "rmse_ratio": ((means.square / means.square_recommended) ** 0.5).round(9),
            **means[["bias", "bias_recommended", *intervals[:2]]].to_dict("series"),
            "width_ratio": widths.width / widths.width_recommended,
        }
    ).reset_index()
    cells = cells.merge(rival.summary[[*keys, "fits"]]).merge(
        defender.summary[[*SETTING, "fits"]], on=SETTING, suffixes=("", "_recommended")
    )
    cells = cells.assign(**setting_traits(rival, cells)).replace(np.inf, np.nan)
    return cells[(cells.rmse_ratio > 0) & ~cells.compares].drop(columns=["compares", "is_score"])


def _errors(result: Result) -> pd.DataFrame:
    rows = result.replicates_of().dropna(subset=["estimate", "truth"])
    error, width = rows.estimate - rows.truth, rows.upper - rows.lower
    held = rows.truth.between(rows.lower, rows.upper).astype(float).where(width.notna())
    keys = rows[[*SETTING, "scheme", "replicate"]]
    return keys.assign(bias=error, square=error**2, coverage=held, width=width)
