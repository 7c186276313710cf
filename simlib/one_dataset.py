"""`simlib.estimate`: the schemes' estimates on one dataset of the user's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from simlib.core.datasets import Dataset, Datasets
from simlib.core.kind import Task
from simlib.core.streams import Streams
from simlib.errors import FitError, InputError
from simlib.learners.base import Learner
from simlib.metrics.base import Metric
from simlib.populations.base import learner_seeds
from simlib.scenario.applicability import DEFAULT_METRICS, mismatch
from simlib.scenario.catalog import Catalog
from simlib.scenario.entries import expand
from simlib.simulate import held_out_estimates, reproducible, scheme_splits
from simlib.sources import digest


def estimate(
    X: ArrayLike,
    y: ArrayLike,
    learner: Any = "ols",
    schemes: Any = ("loo",),
    metric: Any = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Each scheme's estimate of the learner's error, as a row.

    The learner, schemes and metric are written as in a scenario; scikit-learn estimators and
    splitters work too. The metric decides whether y holds numbers or classes. Without one the
    learner does, and failing that y's type; it is then `mse` or `error_rate`.
    """
    catalog = Catalog()
    learners = expand("learners", learner, catalog)
    metrics = expand("metrics", metric, catalog) if metric is not None else []
    task = _task(y, [each.kind for each in learners], [each.kind for each in metrics])
    metrics = metrics or expand("metrics", DEFAULT_METRICS[task], catalog)
    streams = Streams(digest(seed), range(1))
    data = Datasets.of(_dataset(X, y, task, int(learner_seeds(streams)[0])))
    chosen, kinds = expand("schemes", schemes, catalog), [each.kind for each in metrics]
    for entry in [*learners, *chosen]:
        if reason := entry.kind.refusal(data.shape):
            raise InputError(f"{entry.label}: {reason}")
    rows = []
    with reproducible():
        for each in learners:
            for kind in kinds:
                if reason := mismatch(task, each.kind, kind):
                    raise InputError(f"{each.label}: {reason}")
            fits = each.kind.share(data, any(kind.needs_probabilities for kind in kinds))
            for scheme in chosen:
                try:
                    splits = scheme_splits(scheme.kind, data, streams)
                    values = held_out_estimates(fits, scheme.kind, splits, kinds)[:, 0]
                except FitError as error:
                    raise InputError(f"{each.label} with {scheme.label}: {error}") from error
                warning = fits.warnings.pop(0, None)
                rows += [
                    (scheme.label, value, entry.label, each.label, splits.total, warning)
                    for entry, value in zip(metrics, values, strict=True)
                ]
    return pd.DataFrame(
        rows, columns=["scheme", "estimate", "metric", "learner", "fits", "warning"]
    )


def _task(y: ArrayLike, learners: Sequence[Learner], metrics: Sequence[Metric]) -> Task:
    if metrics and len(metrics[0].tasks) == 1:
        return metrics[0].tasks[0]
    if not learners[0].supports("regression"):
        return "classification"
    if not learners[0].supports("classification"):
        return "regression"
    categorical = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
    return (
        "regression" if np.asarray(y).dtype.kind in "fiu" and not categorical else "classification"
    )


def _dataset(X: ArrayLike, y: ArrayLike, task: Task, seed: int) -> Dataset:
    features, labels = _numbers(X, "X"), np.asarray(y)
    features = features[:, None] if features.ndim == 1 else features
    labels = labels[:, 0] if labels.shape[1:] == (1,) else labels
    if features.ndim != 2 or labels.shape != features.shape[:1]:
        raise InputError(
            f"X has shape {features.shape} and y {labels.shape}: give a y for each row"
        )
    if len(labels) < 2 or not features.size:
        raise InputError("X needs at least two rows and one column")
    if task == "regression":
        return Dataset(features, _numbers(labels, "y"), 0, seed)
    codes, classes = pd.factorize(labels, sort=True)
    if codes.min() < 0:
        raise InputError(f"y is missing in row {codes.argmin()}")
    if len(classes) < 2:
        raise InputError(f"y has the single class '{classes[0]}'")
    if labels.dtype.kind == "f" and len(classes) > 2 and (labels % 1).any():
        raise InputError("y holds fractions, but the learner or the metric is for classes")
    return Dataset(features, codes.astype(np.int64), len(classes), seed)


def _numbers(values: ArrayLike, name: str) -> np.ndarray:
    try:
        array = np.array(values, dtype=float, order="C", ndmin=1)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers: {error}") from error
    if not np.isfinite(array).all():
        raise InputError(
            f"{name} is missing or infinite in row {np.argwhere(~np.isfinite(array))[0, 0]}"
        )
    return array
