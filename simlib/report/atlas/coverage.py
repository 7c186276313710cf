"""How often intervals hold the truth over many settings, and how wide they are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from simlib.claims.uncertain import CLEAR
from simlib.report.atlas.design import RECOMMENDED
from simlib.report.atlas.pooled import METRICS, SETTING, Atlas, Parts, of, once
from simlib.report.atlas.standing import mean
from simlib.report.measured import Measured, adequate_coverage

ADEQUATE = adequate_coverage()
HEAVY = 6  # three times the relative variance that normal errors give
HEAVY_MSE = "MSE, heavy tails"


@dataclass(frozen=True)
class Coverage:
    cells: pd.DataFrame  # of one scheme with an interval

    @property
    def mean(self) -> Measured:
        return mean(self.cells.coverage, self.cells.data)

    @property
    def poor(self) -> float:
        """The share of settings in which it is clearly under `ADEQUATE`."""
        error = np.sqrt(ADEQUATE * (1 - ADEQUATE) / self.cells.replicates)
        return float((self.cells.coverage < ADEQUATE - CLEAR * error).mean())

    @property
    def width(self) -> float:
        """The median over settings of its median width over the ideal one."""
        return float((self.cells.width / self.cells.width_ideal).median())


def with_intervals(atlas: Atlas) -> pd.DataFrame:
    return atlas.every_cell.dropna(subset="coverage")


def recommended(atlas: Atlas) -> pd.DataFrame:
    """Return the recommended scheme's cell in each setting, for differences too."""
    return of(once(with_intervals(atlas)), RECOMMENDED)


def by_target(cells: pd.DataFrame) -> Parts:
    """Group the cells by what their interval is for. The groups overlap."""
    single, pairs = cells[~cells.compares], cells[cells.compares]
    named = list(METRICS.items())
    found = {name: single[single.metric == key] for key, name in named[:4]}
    found[HEAVY_MSE] = found["MSE"][found["MSE"].tail_weight > HEAVY]
    found |= {name: single[single.metric == key] for key, name in named[4:]}
    found["differences"] = pairs
    found |= {f"differences in {name}": pairs[pairs.metric == key] for key, name in named[:4]}
    return {name: part for name, part in found.items() if len(part)}


def rivals(atlas: Atlas) -> Parts:
    """Return each other interval's cells, with the recommended one's measures as `*_ours`."""
    cells, keys = with_intervals(atlas), ["scenario", *SETTING]
    ours = of(cells, RECOMMENDED)[[*keys, "coverage", "width"]]
    pairs = once(cells[cells.scheme != RECOMMENDED].merge(ours, on=keys, suffixes=("", "_ours")))
    ordered = pairs.sort_values("fits", kind="stable")
    return {interval_name(rows): rows for _, rows in ordered.groupby("scheme", sort=False)}


def interval_name(cells: pd.DataFrame) -> str:
    return ", ".join(filter(None, [cells.scheme.iloc[0], cells.interval.iloc[0]]))
