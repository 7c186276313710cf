"""`simlib.run`: a whole scenario in this process."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from tqdm import tqdm

from simlib import tables
from simlib.outcomes import Outcomes
from simlib.result import Result
from simlib.scenario.model import Scenario, load_scenario
from simlib.scenario.record import record
from simlib.simulate import Simulation, reproducible


def run(scenario: str | Path | Mapping[str, Any], replicates: int | None = None) -> Result:
    """Run a scenario, given as a file or a dict. Nothing is written to disk."""
    loaded = load_scenario(scenario, replicates)
    total, parts = sum(unit.seconds for unit in loaded.units) * loaded.replicates, []
    layout = "{l_bar}{bar}| {elapsed} elapsed, about {remaining} left"
    with tqdm(total=total * 1.000001, delay=3, leave=False, bar_format=layout) as bar:

        def simulated() -> Iterable[Outcomes]:
            for unit in loaded.units:
                yield Simulation(unit).run(
                    range(loaded.replicates), lambda done, u=unit: bar.update(done * u.seconds)
                )

        summary, comparisons = tabulate(loaded, simulated(), parts.append)
    return Result(summary, pa.concat_tables(parts).to_pandas(), comparisons, record(loaded))


def tabulate(
    scenario: Scenario, outcomes: Iterable[Outcomes], keep: Callable[[pa.Table], object]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The summary and the comparisons. Replicate rows go to `keep`, one unit at a time."""
    summary, comparisons = [], []
    with reproducible():
        for unit, found in zip(scenario.units, outcomes, strict=True):
            keep(tables.replicate_rows(unit, found))
            summary.append(tables.summary_rows(unit, found))
            comparisons.extend(tables.comparison_rows(unit, found))
    swept = {
        key: {entry.label: entry.swept for entry in entries}
        for key, entries in scenario.entries.items()
    }
    return tables.frame(summary, swept), tables.frame(comparisons, {})
