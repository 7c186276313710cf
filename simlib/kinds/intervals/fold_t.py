"""Student's t on the splits' scores."""

import numpy as np

from simlib.core.arrays import Floats, Ints, lengths, run_means
from simlib.kinds.intervals.base import Interval, Spread, variances
from simlib.kinds.metrics.base import Metric
from simlib.kinds.scoring import Estimate, HeldOut


class FoldT(Interval):
    """Student's t on J splits' scores, as if they were independent."""

    kind = "fold_t"
    needs_folds = True

    def describe(self) -> str:
        return "t on folds"

    def overlap(self, held: HeldOut) -> Floats | float:
        return 0.0

    def around(self, found: Estimate, held: HeldOut, metric: Metric, starts: Ints) -> Estimate:
        splits = held.splits
        variance, count = variances(held.scores(metric, splits.test_start), splits.first)
        error = np.sqrt(variance * (1 / count + self.overlap(held)))
        return Spread(found.value, error, count - 1).around(found, metric, held.level)


class CorrectedT(FoldT):
    """Student's t on J splits' scores, with n_test / n_train added to 1 / J (Nadeau and Bengio
    2003)."""

    kind = "corrected_t"

    def describe(self) -> str:
        return "corrected t"

    def overlap(self, held: HeldOut) -> Floats:
        splits = held.splits
        sizes = lengths(splits.test_start), splits.train_sizes(held.data.n)
        tested, trained = (run_means(each.astype(float), splits.first) for each in sizes)
        return tested / trained
