"""`simlib replay`: recompute one replicate, and export its data, folds and predictions."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simlib.core.arrays import owners
from simlib.core.datasets import Dataset
from simlib.core.learner import Fits
from simlib.core.splits import Splits
from simlib.engine.reproducible import reproducible
from simlib.engine.simulate import Simulation
from simlib.engine.units import Unit
from simlib.errors import InputError, describe, suggest
from simlib.evaluation.evaluate import evaluate
from simlib.files.csv_files import write_csv
from simlib.files.owned import Owned
from simlib.metrics.scoring import hold_out
from simlib.pipeline.launch import workflow_root
from simlib.results.rows import replicate_rows
from simlib.scenario.model import load_scenario

_ESTIMATES = ["scheme", "metric", "estimate", "truth", "lower", "upper", "p_value"]
_ESTIMATES += ["failure", "warning"]


def replay(
    source: Path, replicate: int, chosen: dict[str, Any], scheme: str | None, out: Path | None
) -> str:
    """Write the CSV files, and return what to print."""
    known = [folder / f"workflow/scenarios/{source}.yaml" for folder in (Path(), workflow_root())]
    scenario = load_scenario(next((path for path in [source, *known] if path.is_file()), source))
    unit = _pick(scenario.units, chosen, scheme)
    simulation, one = Simulation(unit), range(replicate, replicate + 1)
    files: dict[str, list[pd.DataFrame]] = {"data": [], "folds": [], "predictions": []}
    lines = [
        f"Replicate {replicate} of {unit.data.label}, n = {unit.shape.n}, {unit.learner.label}"
    ]
    with reproducible():
        rows = replicate_rows(unit, simulation.run(one)).to_pandas()
        try:
            data = simulation.draw(one)
            fits = unit.learner.kind.share(data).alone(0)
            files["data"].append(_data_table(fits.data[0]))
        except Exception as error:
            raise InputError(f"replicate {replicate} fails: {describe(error)}") from error
        for entry in unit.schemes:
            try:
                evaluation = evaluate(entry.kind, fits, simulation.streams(one), unit.level)
                splits = evaluation.splits_for(unit.metrics[0].kind)
                files["folds"].append(_fold_table(entry.label, splits))
                files["predictions"].append(_prediction_table(entry.label, splits, fits))
            except Exception as error:
                lines.append(f"{entry.label} fails: {describe(error)}")
    files["estimates"] = [estimates := rows[_ESTIMATES]]
    out = out or Path("replay", f"{scenario.name}-{replicate}")
    written, names = Owned(out, "replay"), [f"{name}.csv" for name in files]
    for path in (path for entry in unit.entries for path in entry.kind.named_files()):
        if path.resolve() in [(out / name).resolve() for name in names]:
            raise InputError(f"the scenario reads {path}. Write elsewhere with --out.")
    written.check_free(names)
    with written.replacing() as folder:
        for name, parts in zip(names, files.values(), strict=True):
            write_csv(pd.concat(parts) if parts else pd.DataFrame(), folder / name)
    lines.append(estimates.dropna(axis=1, how="all").to_string(index=False))
    return "\n".join([*lines, f"Wrote {', '.join(names)} to {out}"])


def _pick(units: list[Unit], chosen: dict[str, Any], scheme: str | None) -> Unit:
    def value(unit: Unit, key: str) -> str:
        return str(unit.shape.n if key == "n" else getattr(unit, key).label)

    for key, wanted in chosen.items():
        valid = {value(unit, key) for unit in units}
        if wanted is not None and str(wanted) not in valid:
            raise InputError(f"--{key}: no cell has '{wanted}'. {suggest(wanted, valid)}")
        units = [unit for unit in units if wanted is None or value(unit, key) == str(wanted)]
    unit = next((u for u in units if scheme in [entry.label for entry in u.schemes]), units[0])
    schemes = tuple(entry for entry in unit.schemes if scheme in (None, entry.label))
    if not schemes:
        valid = {entry.label for entry in unit.schemes}
        raise InputError(f"--scheme: no cell has '{scheme}'. {suggest(scheme, valid)}")
    return replace(unit, schemes=schemes, resplit_every=0)


def _data_table(data: Dataset) -> pd.DataFrame:
    features = {f"x{j}": column for j, column in enumerate(data.X.T, 1)}
    columns: dict[str, Any] = {}
    for name, values in data.columns.items():
        flat = values.reshape(len(values), -1).T
        names = [f"{name}_{j + 1}" for j in range(len(flat))] if values.ndim > 1 else [name]
        columns |= dict(zip(["group"] if name == "groups" else names, flat, strict=True))
    return pd.DataFrame({"row": np.arange(len(data.y)), **columns, **features, "y": data.y})


def _fold_table(label: str, splits: Splits) -> pd.DataFrame:
    """The rows that each split tests or reweights. Any other row has a training weight of 1."""
    tested = {"split": owners(splits.test_start), "row": splits.test_rows, "tested": 1}
    changed = {"split": owners(splits.change_start), "row": splits.change_rows}
    weights = pd.DataFrame(changed | {"train_weight": splits.change_weights})
    table = pd.DataFrame(tested).merge(weights, "outer").fillna({"tested": 0, "train_weight": 1})
    table = table.astype(int).assign(scheme=label, repeat=splits.repeat[table.split])
    return table[["scheme", "repeat", "split", "row", "tested", "train_weight"]]


def _prediction_table(label: str, splits: Splits, fits: Fits) -> pd.DataFrame:
    (_, predictions), *others = hold_out(fits, splits).terms
    rows = splits.test_rows
    table = {"scheme": label, "split": owners(splits.test_start), "row": rows}
    table |= {"y": fits.data.y[0, rows], "prediction": predictions.value}
    for _, second in others:
        table["second_prediction"] = second.value
    if predictions.probability is not None:
        table |= {f"probability_{c}": column for c, column in enumerate(predictions.probability.T)}
    return pd.DataFrame(table)
