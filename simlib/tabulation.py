"""A whole scenario's outcomes as its tables and its record."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any

import pandas as pd
import pyarrow as pa

from simlib import choices, tables
from simlib.outcomes import Outcomes
from simlib.reproducible import reproducible
from simlib.scenario.model import Scenario
from simlib.scenario.record import record
from simlib.split_sketches import sketches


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


def full_record(scenario: Scenario, found: dict[str, pd.DataFrame]) -> dict[str, Any]:
    rows = {name: len(table) for name, table in found.items()}
    return record(scenario) | {"sketches": sketches(scenario.units), "rows": rows}
