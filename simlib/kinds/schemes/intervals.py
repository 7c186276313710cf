"""Intervals from held-out losses, and the tests of "no difference" that they imply."""

from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from simlib.core.arrays import Floats, Ints, known_run_means, owners, run_means
from simlib.kinds.metrics.base import Metric
from simlib.kinds.schemes.scoring import Estimate, HeldOut

Method = Literal["wald", "fold_t", "corrected_t"]
NAMES = {"wald": "Wald", "fold_t": "t on folds", "corrected_t": "corrected t"}


class Spread(NamedTuple):
    """An unfinished score, its standard error, and the degrees of freedom of that."""

    centre: Floats
    error: Floats
    df: Floats | float = np.inf

    def around(self, found: Estimate, metric: Metric, level: float) -> Estimate:
        """Ends are finished like the score, so an interval for RMSE is the root of MSE's."""
        tail = (1 + level) / 2
        reach = self.error * np.where(np.isinf(self.df), ndtri(tail), stdtrit(self.df, tail))
        # Without any spread, no difference at all is no evidence, and any other is certain.
        t = np.where(self.centre == 0, 0, np.abs(self.centre) / self.error)
        lower, upper = metric.finish(self.centre - reach), metric.finish(self.centre + reach)
        return found._replace(lower=lower, upper=upper, p_value=2 * stdtr(self.df, -t))


def _variances(values: Floats, starts: Ints) -> tuple[Floats, Floats]:
    """Of each run's values that are defined, and their number."""
    count = run_means((~np.isnan(values)).astype(float), starts) * np.diff(starts)
    squares = (values - known_run_means(values, starts)[owners(starts)]) ** 2
    return known_run_means(squares, starts) * count / (count - 1), count


def wald(held: HeldOut, values: Floats, centre: Floats) -> Spread:
    """The SD of the held-out losses over the root of their number. Repeats do not narrow it."""
    repeats = held.splits.repeat_start()
    variance, count = _variances(values, held.splits.test_start[repeats])
    mean = known_run_means(variance / count, np.searchsorted(repeats, held.splits.first))
    return Spread(centre, np.sqrt(mean))


def on_folds(held: HeldOut, metric: Metric, centre: Floats, corrected: bool) -> Spread:
    """Student's t on J folds' scores. Nadeau and Bengio (2003) add n_test / n_train to 1 / J."""
    splits = held.splits
    variance, count = _variances(held.scores(metric, splits.test_start), splits.first)
    tested, trained = np.diff(splits.test_start), splits.train_sizes(held.data.n)
    overlap = run_means(tested.astype(float), splits.first) / run_means(
        trained.astype(float), splits.first
    )
    return Spread(centre, np.sqrt(variance * (1 / count + corrected * overlap)), count - 1)
