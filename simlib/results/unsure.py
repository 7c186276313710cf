"""Cells that no finding may use, because a plug-in's truth is noisier than every estimate."""

from typing import Any

import pandas as pd

from simlib.core.kind import Trait

ENOUGH = 10  # replicates, below which a Monte Carlo error means little
SETTING = ["data", "n", "learner", "metric"]


def unsure_cells(summary: pd.DataFrame, entries: dict[str, list[dict[str, Any]]]) -> pd.DataFrame:
    def having(key: str, *traits: Trait) -> pd.Series:
        return summary[key].isin([e["label"] for e in entries[key] if {*traits} & {*e["traits"]}])

    honest = ~having("scheme", Trait.IN_SAMPLE, Trait.LEAKS)
    cells = summary[honest & having("data", Trait.OUTSIDE_CODE) & (summary.sd > 0)]
    noisy = (cells.paired_count >= ENOUGH) & (cells.truth_se > cells.sd)
    return cells[noisy.groupby([cells[key] for key in SETTING]).transform("all")]
