"""`simlib.estimate`: the schemes' estimates on one dataset of the user's."""

import copy
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from simlib.api.estimate_table import Row, as_frame
from simlib.core.arrays import lengths
from simlib.core.datasets import Dataset, Datasets
from simlib.core.kind import Task
from simlib.engine.reproducible import reproducible
from simlib.engine.simulate import NO_DEFINED_FOLD
from simlib.engine.units import Entry
from simlib.errors import FitError, InputError
from simlib.files.digests import digest
from simlib.ingest.arrays import features_and_labels, row_codes, row_times
from simlib.ingest.encoding import Encoding
from simlib.kinds.evaluate import hold_out
from simlib.kinds.learners.base import Fits, Learner
from simlib.kinds.metrics.base import Metric
from simlib.kinds.populations.base import learner_seeds
from simlib.kinds.schemes.base import Scheme
from simlib.kinds.schemes.scoring import Estimate
from simlib.kinds.wrappers.on_table import is_pipeline, on_table
from simlib.sampling.streams import Streams
from simlib.scenario.applicability import DEFAULT_METRICS, mismatch, pairing_refusal
from simlib.scenario.catalog import built_in_catalog
from simlib.scenario.entries import expand

_EXPANDED: dict[tuple[str, str], list[Entry[Any]]] = {}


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
    learners = _entries("learners", learner)
    metrics = _entries("metrics", metric) if metric is not None else []
    task = _task(y, [each.kind for each in learners], [each.kind for each in metrics])
    metrics = metrics or _entries("metrics", DEFAULT_METRICS[task])
    streams, learner_seed = _randomness(digest(seed))
    gaps = all(each.kind.takes_gaps() for each in learners)
    encoding, compact = None, np.zeros(0)
    if isinstance(X, pd.DataFrame):
        encoding, compact = Encoding.of(X.infer_objects())
        X = encoding.one_hot(compact)
    features, labels, classes = features_and_labels(X, y, task, gaps)
    structure = row_codes(groups, "groups", len(labels)), row_times(time, len(labels))
    data = Datasets.of(Dataset(features, labels, classes, learner_seed, *structure))
    chosen = _entries("schemes", schemes)
    for entry in [*learners, *chosen]:
        if reason := entry.kind.refusal(data.shape):
            raise InputError(f"{entry.label}: {reason}")
    for each in learners:
        reasons = [mismatch(task, each.kind, entry.kind) for entry in metrics]
        for reason in filter(None, reasons + [pairing_refusal(s.kind, each.kind) for s in chosen]):
            raise InputError(f"{each.label}: {reason}")
    rows: list[Row] = []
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
    return as_frame(rows)


def _entries(family: str, written: Any) -> list[Entry[Any]]:
    """Checking takes longer than a small estimate, so what plain values expand to is kept."""
    if not _is_plain(written):
        return expand(family, written, built_in_catalog())
    if (key := (family, repr(written))) not in _EXPANDED:
        if len(_EXPANDED) > 1000:
            _EXPANDED.clear()
        _EXPANDED[key] = expand(family, copy.deepcopy(written), built_in_catalog())
    return _EXPANDED[key]


def _is_plain(written: Any) -> bool:
    if type(written) in (dict, list, tuple):
        return all(map(_is_plain, written.values() if type(written) is dict else written))
    return type(written) in (str, int, float, bool, type(None))


@lru_cache(16)
def _randomness(key: str) -> tuple[Streams, int]:
    streams = Streams(key, range(1))
    return streams, int(learner_seeds(streams)[0])


def _rows(
    fits: Fits,
    learner: str,
    scheme: Entry[Scheme],
    metrics: Sequence[Entry[Metric]],
    streams: Streams,
    level: float,
) -> Iterator[Row]:
    held = hold_out(fits, scheme.kind.seeded_splits(fits.data, streams), level)
    sizes = lengths(held.splits.test_start)
    for metric in metrics:
        failure = scheme.kind.metric_refusal(fits.data.shape, metric.kind)
        found = Estimate(np.array([np.nan])) if failure else scheme.kind.estimate(held, metric.kind)
        value, undefined, lower, upper, p_value = (np.asarray(each).item() for each in found)
        yield Row(
            scheme=scheme.label,
            estimate=value,
            lower=lower,
            upper=upper,
            p_value=p_value if fits.rival else np.nan,
            metric=metric.label,
            learner=learner,
            fits=held.splits.total + scheme.kind.simulated_fits(),
            smallest_fold=sizes[sizes.argmin()],
            largest_fold=sizes[sizes.argmax()],
            undefined_folds=undefined,
            failure=NO_DEFINED_FOLD if undefined and math.isnan(value) else failure,
            warning=fits.warnings.get(0),
        )
    fits.warnings.clear()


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
