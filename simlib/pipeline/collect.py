"""Raw results to the tables in `results/NAME/`."""

import json
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from simlib.engine.stopping import until_precise
from simlib.files.atomic import atomically, remove_unfinished
from simlib.files.csv_files import write_csv
from simlib.files.result_files import FILES
from simlib.pipeline.store import Store
from simlib.results.assemble import full_record, tabulate
from simlib.scenario.model import Scenario


def collect(scenario: Scenario, folder: Path) -> None:
    remove_unfinished(folder)
    store = Store(folder / "raw")
    outcomes = (
        until_precise(partial(store.outcomes, unit), scenario.replicates, scenario.precision)
        for unit in scenario.units
    )
    with ExitStack() as stack:
        paths = {key: stack.enter_context(atomically(folder / name)) for key, name in FILES.items()}
        writers: list[pq.ParquetWriter] = []

        def keep(rows: pa.Table) -> None:
            if not writers:
                writer = pq.ParquetWriter(paths["replicates"], rows.schema, compression="zstd")
                writers.append(stack.enter_context(writer))
            writers[0].write_table(rows)

        found = tabulate(scenario, outcomes, keep)
        for name, table in found.items():
            write_csv(table, paths[name])
        paths["record"].write_text(
            json.dumps(full_record(scenario, found), indent=1), encoding="utf-8"
        )
