"""A row of a result table, and the rows whose schemes saw the same datasets."""

import math
from dataclasses import dataclass, field
from types import SimpleNamespace

import pandas as pd

from simlib.report.measured import Measured, Ratio
from simlib.results.unsure import ENOUGH

Rates = dict[str, dict["Setting", Measured]]  # by scheme
_HEAVY = 0.5  # the share of the squared error in the worst 1% of replicates


class Cell(SimpleNamespace):
    """A row of a result table, with its columns as attributes."""

    def measured(self, measure: str) -> Measured:
        """Return a measure with its error. Both are NaN if the table has no such column."""
        return Measured(*(getattr(self, name, math.nan) for name in (measure, f"{measure}_mcse")))

    def trusted(self, measure: str) -> Measured:
        """Return a measure, without an error unless there are enough replicates to rely on it."""
        found = self.measured(measure)
        return found if self.paired_count >= ENOUGH else Measured(found.value, math.nan)

    @property
    def is_heavy(self) -> bool:
        """Whether a few outliers dominate the RMSE."""
        return bool(self.paired_count >= 50 and self.tail_share > _HEAVY)

    @property
    def split_count(self) -> float:
        """The number of splits, which is that of the fits unless the learner has inner ones."""
        splits = getattr(self, "splits", math.nan)
        return self.fits if math.isnan(splits) else splits


def rows_of(table: pd.DataFrame) -> list[Cell]:
    names = list(table.columns)
    return [Cell(**dict(zip(names, row, strict=True))) for row in table.to_numpy(object)]


@dataclass(eq=False)
class Setting:
    """One population, size, learner and metric."""

    name: str  # of those keys that vary in the scenario
    first: Cell  # any one of the cells, for the keys and the truth that they share
    cells: dict[str, Cell] = field(default_factory=dict)  # by scheme; only those with a result
    pairs: dict[tuple[str, str], Cell] = field(default_factory=dict)

    @property
    def truth(self) -> Measured:
        return self.first.measured("truth").beyond(self.first.rounding)

    @property
    def is_null(self) -> bool:
        """Whether two compared learners have no clear difference in the metric's expected value."""
        return not self.truth.side()

    def ratio(self, scheme: str, versus: str, measure: str = "rmse") -> Ratio:
        if scheme == versus:
            return Ratio(1.0, 0.0)
        pair = self.pairs.get((scheme, versus)) or self.pairs[versus, scheme]
        value, mcse = pair.measured(f"{measure}_ratio")
        mcse = mcse if pair.replicates >= ENOUGH else math.nan
        cells = self.cells[pair.scheme], self.cells[pair.versus]
        sizes, bound = [getattr(c, measure) for c in cells], max(c.rounding for c in cells)
        if abs(value - 1) * sizes[1] <= bound or max(sizes) <= bound:
            return Ratio(1.0, 0 * mcse)
        if (scheme, versus) in self.pairs:
            return Ratio(value, mcse)
        return Ratio(1 / value, mcse / value**2) if value else Ratio(math.inf, math.nan)


def rates_in(settings: list[Setting], measure: str) -> Rates:
    """Return a rate, such as `coverage`, for each scheme and setting that has one."""
    found: Rates = {}
    for setting in settings:
        for scheme, cell in setting.cells.items():
            if math.isfinite((rate := cell.trusted(measure)).value):
                found.setdefault(scheme, {})[setting] = rate
    return found
