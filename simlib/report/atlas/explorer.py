"""The explorer: one offline page that holds its data, and draws them with `explorer.js`."""

import json
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from simlib.files.result_files import REPORT
from simlib.report.atlas.classroom import EDGES
from simlib.report.atlas.design import KEPT, LOO, RECOMMENDED, TEN
from simlib.report.atlas.pooled import Atlas
from simlib.report.atlas.standing import band
from simlib.report.formats import fill
from simlib.report.measured import SAME

_ALL = "all"
_TASKS = ["regression", "classification"]
_METRICS = {  # one for each task
    "MSE or error rate": ["mse", "error_rate"],
    "MAE or Brier score": ["mae", "brier"],
    "R² or AUC": ["r2", "auc"],
}
_POOLED = ["task", "learner", "rows"]  # the menus that offer "all"
_MEASURES = ["bias", "sd", "rmse"]


def write_explorer(atlas: Atlas, lessons: pd.DataFrame, path: Path) -> None:
    """Write an atlas's explorer. `lessons` are the histograms of its class view, if it has one."""
    schemes = matching(atlas)
    menus = {
        "task": [_ALL, *_TASKS],
        "learner": [_ALL, *atlas.curves.family.unique()],
        "rows": [_ALL, *(f"{n:,}" for n in sorted(atlas.curves.n.unique()))],
        "metric": [name for name in _METRICS if name in set(schemes.metric)],
    }
    data = {
        name: json.loads(table.to_json(orient="split", index=False, double_precision=5))
        for name, table in {"schemes": schemes, "lessons": lessons}.items()
    }
    data |= {"menus": menus, "edges": EDGES.tolist(), "margin": SAME}
    data["names"] = {"ten": TEN, "loo": LOO, "recommended": RECOMMENDED}
    page = fill("explorer.html", data=data, has_class=not lessons.empty, report=REPORT)
    path.write_text(page, encoding="utf-8")


def matching(atlas: Atlas) -> pd.DataFrame:
    """Return a row for each choice of the menus and each scheme that ran in all its settings."""
    names = {metric: name for name, pair in _METRICS.items() for metric in pair}
    tasks = {metric: _TASKS[pair.index(metric)] for pair in _METRICS.values() for metric in pair}
    cells = atlas.curves[atlas.curves.metric.isin(names) & (atlas.curves.scheme != KEPT)]
    cells = cells[["scheme", "fits", "folds", "is_score", *_MEASURES]].assign(
        task=cells.metric.map(tasks),
        learner=cells.family,
        rows=cells.n.map("{:,}".format),
        metric=cells.metric.map(names),
        log_ratio=np.log(cells.ratio.where(cells.ratio > 0)),
    )
    pooled = [
        cells.assign(**{name: _ALL for name, pool in zip(_POOLED, pools, strict=True) if pool})
        for pools in product([False, True], repeat=len(_POOLED))
    ]
    cells, choice = pd.concat(pooled, ignore_index=True), [*_POOLED, "metric"]
    keys = [*choice, "scheme"]
    groups = cells.groupby(keys)
    table = groups.agg(fits=("fits", "max"), K=("folds", "max"), settings=("fits", "size"))
    table = table.assign(is_score=groups.is_score.first(), ratio=np.exp(groups.log_ratio.mean()))
    for measure in _MEASURES:
        table = table.join(band(cells, measure, *keys).add_prefix(f"{measure}_"))
    table = table.reset_index()
    table["K"] = table.K.map("{:.0f}".format, "ignore").mask(table.scheme == LOO, "n")
    return table[table.settings == table.groupby(choice).settings.transform("max")]
