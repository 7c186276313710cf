"""`simlib.run`: a whole scenario in this process."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from tqdm import tqdm

from simlib import choices, tables
from simlib.outcomes import Outcomes
from simlib.result import Result
from simlib.scenario.model import Scenario, load_scenario
from simlib.scenario.record import record
from simlib.simulate import Simulation, reproducible
from simlib.split_sketches import sketches
from simlib.stopping import until_precise
from simlib.units import Unit

_BAR = "{l_bar}{bar}| {elapsed} elapsed, about {remaining} left"


def run(scenario: str | Path | Mapping[str, Any], replicates: int | None = None) -> Result:
    """Run a scenario, given as a file or a dict. Nothing is written to disk."""
    loaded = load_scenario(scenario, replicates)
    parts: list[pa.Table] = []

    def cost(unit: Unit) -> int:
        return round(unit.seconds * 1e6)

    def simulate(unit: Unit) -> Outcomes:
        fetch = partial(Simulation(unit).run, progress=lambda done: bar.update(done * cost(unit)))
        return until_precise(fetch, loaded.replicates, loaded.precision)

    total = sum(map(cost, loaded.units)) * loaded.replicates
    with tqdm(total=total, delay=3, leave=False, bar_format=_BAR) as bar:
        found = tabulate(loaded, map(simulate, loaded.units), parts.append)
    return Result(**found, record=full_record(loaded), _rows=pa.concat_tables(parts))


def tabulate(
    scenario: Scenario, outcomes: Iterable[Outcomes], keep: Callable[[pa.Table], object]
) -> dict[str, pd.DataFrame]:
    """The summary tables, by name. Replicate rows go to `keep`, one unit at a time."""
    summary: list[tables.Columns] = []
    comparisons: list[tables.Columns] = []
    chosen: list[tables.Columns] = []
    simulated = zip(scenario.units, outcomes, strict=True)
    with reproducible():
        for _, group in groupby(simulated, lambda each: (each[0].data.label, each[0].shape.n)):
            on_same_data = list(group)
            chosen.extend(choices.choice_rows(on_same_data))
            for unit, found in on_same_data:
                keep(tables.replicate_rows(unit, found))
                summary.append(tables.summary_rows(unit, found))
                comparisons.extend(tables.comparison_rows(unit, found))
    swept = {
        key: {entry.label: entry.swept for entry in entries}
        for key, entries in scenario.entries.items()
    }
    return {
        "summary": tables.frame(summary, swept),
        "comparisons": tables.frame(comparisons, {}),
        "choices": pd.DataFrame(chosen, columns=choices.COLUMNS),
    }


def full_record(scenario: Scenario) -> dict[str, Any]:
    return record(scenario) | {"sketches": sketches(scenario.units)}
