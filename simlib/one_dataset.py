"""`simlib.estimate`: the schemes' estimates on one dataset of the user's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from simlib.core.arrays import Ints
from simlib.core.datasets import Dataset, Datasets
from simlib.core.kind import Task
from simlib.core.streams import Streams
from simlib.errors import FitError, InputError
from simlib.evaluate import hold_out, scheme_splits
from simlib.learners.base import Fits, Learner
from simlib.metrics.base import Metric
from simlib.populations.base import learner_seeds
from simlib.scenario.applicability import DEFAULT_METRICS, mismatch, pairing_refusal
from simlib.scenario.catalog import Catalog
from simlib.scenario.entries import expand
from simlib.schemes.base import Scheme
from simlib.schemes.scoring import Estimate
from simlib.simulate import NO_DEFINED_FOLD, reproducible
from simlib.sources import digest
from simlib.tabular.encoding import Encoding
from simlib.units import Entry
from simlib.wrappers.on_table import is_pipeline, on_table

_catalog = cache(Catalog)


def estimate(
    X: ArrayLike,
    y: ArrayLike,
    learner: Any = "ols",
    schemes: Any = ("loo",),
    metric: Any = None,
    seed: int = 0,
    *,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Each scheme's estimate of the learner's error, as a row.

    The learner, schemes and metric are written as in a scenario; scikit-learn estimators and
    splitters work too. The metric decides whether y holds numbers or classes. Without one the
    learner does, and failing that y's type; it is then `mse` or `error_rate`. `groups` and `time`
    give each row's, for the schemes that respect them.
    """
    if not 0 < level < 1:
        raise InputError(f"level: {level} is not between 0 and 1")
    catalog = _catalog()
    learners = expand("learners", learner, catalog)
    metrics = expand("metrics", metric, catalog) if metric is not None else []
    task = _task(y, [each.kind for each in learners], [each.kind for each in metrics])
    metrics = metrics or expand("metrics", DEFAULT_METRICS[task], catalog)
    streams = Streams(digest(seed), range(1))
    gaps = all(each.kind.takes_gaps() for each in learners)
    encoding, compact = None, np.zeros(0)
    if isinstance(X, pd.DataFrame):
        encoding, compact = Encoding.of(X.infer_objects())
        X = encoding.one_hot(compact)
    dataset = _dataset(X, y, task, int(learner_seeds(streams)[0]), gaps)
    n = len(dataset.y)
    data = Datasets.of(replace(dataset, groups=_codes(groups, "groups", n), time=_times(time, n)))
    chosen = expand("schemes", schemes, catalog)
    for entry in [*learners, *chosen]:
        if reason := entry.kind.refusal(data.shape):
            raise InputError(f"{entry.label}: {reason}")
    for each in learners:
        reasons = [mismatch(task, each.kind, entry.kind) for entry in metrics]
        for reason in filter(None, reasons + [pairing_refusal(s.kind, each.kind) for s in chosen]):
            raise InputError(f"{each.label}: {reason}")
    rows: list[dict[str, Any]] = []
    wanted = any(entry.kind.needs_probabilities for entry in metrics)
    with reproducible():
        for each in learners:
            try:
                if encoding and is_pipeline(each.kind):
                    fits = on_table(each.kind, encoding).share(
                        data.with_features(compact[None]), wanted
                    )
                else:
                    fits = each.kind.share(data, wanted)
                for scheme in chosen:
                    rows += _rows(fits, each.label, scheme, metrics, streams, level)
            except FitError as error:
                raise InputError(f"{each.label}: {error}") from error
    return pd.DataFrame({name: [row[name] for row in rows] for name in rows[0]})


def _rows(
    fits: Fits,
    learner: str,
    scheme: Entry[Scheme],
    metrics: Sequence[Entry[Metric]],
    streams: Streams,
    level: float,
) -> Iterator[dict[str, Any]]:
    held = hold_out(fits, scheme_splits(scheme.kind, fits.data, streams), level)
    for metric in metrics:
        failure = scheme.kind.metric_refusal(fits.data.shape, metric.kind)
        found = Estimate(np.array([np.nan])) if failure else scheme.kind.estimate(held, metric.kind)
        value, undefined = found.value[0], int(np.sum(found.undefined_folds))
        yield {
            "scheme": scheme.label,
            "estimate": value,
            "lower": np.ravel(found.lower)[0],
            "upper": np.ravel(found.upper)[0],
            "p_value": np.ravel(found.p_value)[0] if fits.rival else np.nan,
            "metric": metric.label,
            "learner": learner,
            "fits": held.splits.total + scheme.kind.simulated_fits(),
            "smallest_fold": np.diff(held.splits.test_start).min(),
            "largest_fold": np.diff(held.splits.test_start).max(),
            "undefined_folds": undefined,
            "failure": NO_DEFINED_FOLD if undefined and np.isnan(value) else failure,
            "warning": fits.warnings.get(0),
        }
    fits.warnings.clear()


def _codes(values: ArrayLike | None, name: str, n: int) -> Ints | None:
    """Codes from 0, in the values' order."""
    if values is None:
        return None
    if np.shape(values) != (n,):
        raise InputError(f"{name} has shape {np.shape(values)}: give one for each of the {n} rows")
    codes = pd.factorize(np.asarray(values), sort=True)[0]
    if codes.min() < 0:
        raise InputError(f"{name} is missing in row {codes.argmin()}")
    return codes.astype(np.int64)


def _times(values: ArrayLike | None, n: int) -> Ints | None:
    if values is not None and pd.api.types.infer_dtype(np.asarray(values)) == "string":
        try:  # other spellings do not sort as text, and 01/02/2024 is ambiguous
            values = pd.to_datetime(pd.Series(np.asarray(values)), format="ISO8601", utc=True)
        except ValueError as error:
            raise InputError("time must hold numbers, dates, or text such as 2024-12-31") from error
    return _codes(values, "time", n)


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


def _dataset(X: ArrayLike, y: ArrayLike, task: Task, seed: int, gaps: bool) -> Dataset:
    features, labels = _numbers(X, "X", gaps), np.asarray(y)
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


def _numbers(values: ArrayLike, name: str, gaps: bool = False) -> np.ndarray:
    try:
        array = np.array(values, dtype=float, order="C", ndmin=1)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers: {error}") from error
    if (bad := np.isinf(array) if gaps else ~np.isfinite(array)).any():
        hint = ". A `standardised` learner fills gaps inside each split." * (
            name == "X" and not gaps
        )
        raise InputError(f"{name} is missing or infinite in row {np.argwhere(bad)[0, 0]}{hint}")
    return array
