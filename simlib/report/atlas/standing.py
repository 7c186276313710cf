"""How one scheme stands over many settings."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from simlib.claims.uncertain import CLEAR
from simlib.report.atlas.pooled import of
from simlib.report.measured import SMALL_BIAS, Measured
from simlib.results.unsure import ENOUGH, SETTING

BAND = 0.1, 0.9  # of the settings
OVER_TEN = "RMSE over 10-fold's"


@dataclass(frozen=True)
class Standing:
    cells: pd.DataFrame  # of one scheme

    @classmethod
    def of(cls, cells: pd.DataFrame, scheme: str) -> "Standing":
        return cls(cells[(cells.scheme == scheme) & (cells.ratio > 0)])

    @property
    def ratio(self) -> Measured:
        """The geometric mean of RMSE over 10-fold's."""
        return geometric_mean(self.cells.ratio, self.cells.data)

    @property
    def worth(self) -> Measured:
        return geometric_mean(self.cells.worth, self.cells.data)

    @property
    def closer(self) -> float:
        """The share of settings in which its RMSE is below 10-fold's."""
        return float((self.cells.ratio < 1).mean())

    @property
    def worse(self) -> pd.DataFrame:
        """The settings in which its RMSE is clearly above 10-fold's, by any amount."""
        return self.showing(self.cells.ratio)

    def showing(self, ratio: float | pd.Series) -> pd.DataFrame:
        """Return the settings with enough replicates for this RMSE ratio to be clearly above 1."""
        cells = self.cells
        clear = np.log(ratio) > CLEAR * cells.ratio_mcse / cells.ratio
        return cells[clear & (cells.replicates >= ENOUGH)]

    @property
    def optimistic(self) -> pd.DataFrame:
        """The settings in which its optimism is clearly more than small."""
        cells = self.cells[self.cells.replicates >= ENOUGH]
        optimism = cells.bias.where(cells.is_score, -cells.bias)
        return cells[optimism - SMALL_BIAS > CLEAR * cells.bias_mcse]


def mean(values: pd.Series, populations: pd.Series) -> Measured:
    """Average over settings, with a standard error that treats a population as one cluster."""
    values = values.dropna().astype(float)
    sums = (values - values.mean()).groupby(populations).sum()
    if (count := len(sums)) < 2:
        return Measured(values.mean(), math.nan)
    return Measured(values.mean(), math.sqrt((sums**2).sum() * count / (count - 1)) / len(values))


def geometric_mean(ratios: pd.Series, populations: pd.Series) -> Measured:
    log = mean(pd.Series(np.log(ratios[ratios > 0].astype(float))), populations)
    return Measured(math.exp(log.value), math.exp(log.value) * log.mcse)


def against(cells: pd.DataFrame, scheme: str, rival: str) -> Measured:
    """Return the geometric mean of one scheme's RMSE over a rival's."""
    pairs = of(cells, scheme).merge(of(cells, rival), on=SETTING)
    return geometric_mean(pairs.ratio_x / pairs.ratio_y, pairs.data)


def band(cells: pd.DataFrame, measure: str, *by: str) -> pd.DataFrame:
    """Return the median over settings, and the band that holds most of them."""
    groups = cells.dropna(subset=measure).groupby(list(by))[measure]
    low, high = (groups.quantile(share) for share in BAND)
    return pd.DataFrame({"low": low, "median": groups.median(), "high": high})
