"""`simlib.run`: a whole scenario in this process."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
from tqdm import tqdm

from simlib.engine.outcomes import Outcomes
from simlib.engine.simulate import Simulation
from simlib.engine.stopping import until_precise
from simlib.engine.units import Unit
from simlib.results.assemble import full_record, tabulate
from simlib.results.result import Result
from simlib.scenario.model import load_scenario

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
    return Result(**found, record=full_record(loaded, found), _rows=pa.concat_tables(parts))
