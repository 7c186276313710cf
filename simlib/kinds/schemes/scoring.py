"""What a scheme turns into an estimate, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlib.core.arrays import Floats, Ints, Which, known_run_means, run_means
from simlib.core.datasets import Datasets
from simlib.core.predictions import Predictions
from simlib.core.splits import Splits
from simlib.kinds.metrics.base import Metric


class Estimate(NamedTuple):
    """For each dataset."""

    value: Floats
    undefined_folds: Ints | int = 0  # left out of the value, as the metric has none there
    lower: Floats | float = np.nan
    upper: Floats | float = np.nan
    p_value: Floats | float = np.nan  # of no difference, where two learners are compared


@dataclass(frozen=True)
class HeldOut:
    """The labels and predictions of every split's test rows, end to end."""

    data: Datasets
    splits: Splits
    y: NDArray[Any]
    predictions: Predictions
    own_estimate: Callable[[Metric], Floats]  # the learner's, if it has one
    rival: Predictions | None = None  # whose losses are subtracted
    level: float = 0.95
    learner: Any = None  # for a scheme that makes fits of its own

    def values(self, metric: Metric, starts: Ints, rows: Which = slice(None)) -> Floats:
        """The metric's `row_values`, for runs of all the test rows or of some."""
        values = metric.row_values(self.y[rows], self.predictions.take(rows), starts)
        if self.rival is None:
            return values
        return values - metric.row_values(self.y[rows], self.rival.take(rows), starts)

    def losses(self, metric: Metric) -> Floats:
        """For a metric that is a mean loss."""
        return self.values(metric, self.splits.test_start)

    def scores(self, metric: Metric, starts: Ints, rows: Which = slice(None)) -> Floats:
        """The unfinished score of each run."""
        return run_means(self.values(metric, starts, rows), starts)


def mean_of_defined(scores: Floats, first: Ints, metric: Metric) -> Estimate:
    """A NaN loss is a failure, but a fold without both classes merely has no AUC."""
    if metric.is_mean_loss:
        return Estimate(run_means(scores, first))
    undefined = np.add.reduceat(np.isnan(scores).astype(np.int64), first[:-1])
    return Estimate(known_run_means(scores, first), undefined)
