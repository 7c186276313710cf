"""An atlas as one table, and the views of it that its pages use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from simlib.report.atlas.design import LOO, RECOMMENDED, SPECIAL, THREE, USUAL_METRICS
from simlib.results.unsure import SETTING

Parts = dict[str, pd.DataFrame]  # of the cells, by name
METRICS = {"error_rate": "error rate", "auc": "AUC", "mse": "MSE", "mae": "MAE"}
METRICS |= {"r2": "R²", "brier": "Brier score"}


@dataclass(frozen=True)
class Atlas:
    """A row for each scenario, setting and scheme. `stored.py` makes it, and docs/atlas.md lists
    its columns."""

    table: pd.DataFrame

    def of_scenario(self, name: str) -> pd.DataFrame:
        return self.table[self.table.scenario == name]

    @cached_property
    def every_cell(self) -> pd.DataFrame:
        """The surveys' cells. Two may run one setting, and only this view has differences."""
        cells = self.table[~self.table.scenario.isin(SPECIAL)]
        # Pages select rows hundreds of times, which is quicker with one block for each type.
        return cells.astype(dict.fromkeys(cells.select_dtypes("str"), object)).copy()

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The cells of single learners, each from the scenario with the most replicates."""
        return once(self.every_cell[~self.every_cell.compares])

    @cached_property
    def main(self) -> pd.DataFrame:
        """MSE and error rate, in the settings where the recommended scheme ran."""
        return beside(usual_metrics(self.cells), RECOMMENDED)

    @cached_property
    def curves(self) -> pd.DataFrame:
        """Any metric, wherever the whole range of fold counts ran on the same datasets."""
        return beside(self.every_cell[~self.every_cell.compares], THREE, ["scenario", *SETTING])

    @cached_property
    def contest(self) -> pd.DataFrame:
        """MSE and error rate, wherever every scheme ran. Leave-one-out costs the most."""
        return beside(usual_metrics(self.curves), LOO, ["scenario", *SETTING])


def once(cells: pd.DataFrame) -> pd.DataFrame:
    """Keep each cell once, from the scenario that ran it with the most replicates."""
    ordered = cells.sort_values("replicates", ascending=False, kind="stable")
    return ordered.drop_duplicates([*SETTING, "scheme"]).sort_index()


def usual_metrics(cells: pd.DataFrame) -> pd.DataFrame:
    return cells[cells.metric.isin(USUAL_METRICS)]


def has_infinite_variance(cells: pd.DataFrame) -> pd.Series:
    """Mark the populations whose t noise has no fourth moment, so its square has no variance."""
    return cells.noise_df <= 4


def beside(cells: pd.DataFrame, scheme: str, keys: Sequence[str] = SETTING) -> pd.DataFrame:
    """Keep the cells of the settings in which this scheme ran."""
    return cells.merge(of(cells, scheme)[list(keys)])


def of(cells: pd.DataFrame, scheme: str) -> pd.DataFrame:
    return cells[cells.scheme == scheme]


def overall(cells: pd.DataFrame) -> Parts:
    return {"all": cells, "real tables": cells[cells.real]}


def by_metric(cells: pd.DataFrame, sort: bool = True) -> Parts:
    return {METRICS.get(str(k), str(k)): part for k, part in cells.groupby("metric", sort=sort)}


def by_size(cells: pd.DataFrame) -> Parts:
    return {f"n = {n:,}": part for n, part in cells.groupby("n")}


def by_learner(cells: pd.DataFrame) -> Parts:
    return {str(name): part for name, part in cells.groupby("family")}
