"""Truths from independent test sets, whose spread gives the truth's own standard error."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from simlib.core.arrays import Floats
from simlib.core.predictions import Predictions
from simlib.kinds.learners.base import Fits
from simlib.kinds.metrics.base import Metric
from simlib.kinds.populations.new_rows import NewRows, TestSets
from simlib.sampling.streams import Streams

# The truth's standard error, as a share of the SD of a mean of n losses. The promise is 15% of
# the estimate's SD. The margin covers the pilot's own error; with few rows, where more sets cost
# little, it also covers schemes that vary less than such a mean does.
TARGET, TARGET_FOR_FEW_ROWS, FEW_ROWS = 0.115, 0.09, 256
FEWEST_SETS, PILOT_SETS = 6, 8
VALUES_AT_ONCE = 2**17


def set_size(n: int) -> int:
    return min(max(256, 1 << (n - 1).bit_length()), 2**14)


def sampled_losses(
    rows: NewRows,
    fits: Fits,
    metrics: Sequence[Metric],
    counts: Sequence[int],
    streams: Streams,
) -> list[Floats]:
    """For each metric, datasets x its count of test sets: the mean loss on each set."""
    size = set_size(fits.data.n)
    out = [np.empty((len(fits.data), max(counts))) for _ in metrics]
    for which, sets, test, predictions in _predicted_sets(rows, fits, max(counts), streams):
        for metric, table in zip(metrics, out, strict=True):
            losses = point_losses(metric, test, predictions)
            table[which, sets] = losses.reshape(len(test.X), -1, size).mean(axis=2)
    return [table[:, :count] for table, count in zip(out, counts, strict=True)]


def pilot_variances(rows: NewRows, fits: Fits, metric: Metric, streams: Streams) -> Floats:
    """For one dataset: the variance of a test set's mean, and of one row's loss."""
    means, singles = [], []
    for _, _, test, predictions in _predicted_sets(rows, fits, PILOT_SETS, streams):
        losses = point_losses(metric, test, predictions)
        means.append(losses.reshape(-1, set_size(fits.data.n)).mean(axis=1))
        singles.append(_observed(metric, test, predictions))
    return np.array([np.concatenate(means).var(ddof=1), np.concatenate(singles).var()])


def sets_needed(pilots: Sequence[Floats], n: int) -> int:
    """How many test sets reach the target. Plain random rows need the most."""
    plain = n / set_size(n)
    ratios = [n * of_set / of_row for of_set, of_row in pilots if of_row > 0]
    ratio = min(float(np.mean(ratios)), plain) if ratios else plain
    return max(
        FEWEST_SETS, math.ceil(ratio / (TARGET if n > FEW_ROWS else TARGET_FOR_FEW_ROWS) ** 2)
    )


def point_losses(metric: Metric, test: TestSets, predictions: Predictions) -> Floats:
    losses = metric.expected_losses(test.law, predictions)
    return _observed(metric, test, predictions) if losses is None else losses


def _observed(metric: Metric, test: TestSets, predictions: Predictions) -> Floats:
    starts = np.arange(len(test.y) + 1) * test.y.shape[1]
    return metric.row_values(test.y.ravel(), predictions, starts)


def _predicted_sets(
    rows: NewRows, fits: Fits, count: int, streams: Streams
) -> Iterator[tuple[slice, slice, TestSets, Predictions]]:
    """The test sets in pieces small enough to stay in cache, with the full fits' predictions."""
    size, generators = set_size(fits.data.n), streams.generators()
    width = fits.learner.width(fits.data.shape) + fits.data.classes + 2
    # A piece is never smaller than a dataset, as a learner may index its rows for each one.
    at_once = max(-(-fits.data.n // size), VALUES_AT_ONCE // (size * width))
    datasets = max(1, at_once // count)
    for start in range(0, len(generators), datasets):
        which = slice(start, start + datasets)
        for first in range(0, count, at_once):
            sets = slice(first, min(first + at_once, count))
            test = rows.test_sets(which, generators[which], sets.stop - first, size)
            yield which, sets, test, fits.predict(which, test.X)
