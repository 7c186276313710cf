"""The area under the ROC curve."""

import numpy as np

from simlib.core.arrays import Floats, Ints, lengths
from simlib.core.laws import ClassLaw, Law
from simlib.core.predictions import Predictions
from simlib.kernels.placements import auc_values
from simlib.kinds.metrics.base import Metric


class Auc(Metric):
    """The chance that a row of a class outscores a row of another; over classes, the plain mean."""

    kind = "auc"
    tasks = ("classification",)
    needs_probabilities = True
    closed_form = "auc"
    higher_is_better = True
    is_mean_loss = False
    within_folds = True  # different fits' scores are not on one scale

    def describe(self) -> str:
        return "AUC"

    def row_values(self, y: Ints, predictions: Predictions, starts: Ints) -> Floats:
        probability = self.probabilities(predictions)
        return _one_against_rest(probability, np.eye(probability.shape[1])[y], starts)

    def expected_losses(self, law: Law, predictions: Predictions) -> Floats | None:
        if not isinstance(law, ClassLaw):
            return None
        datasets, points, classes = law.probability.shape
        chances, starts = law.probability.reshape(-1, classes), np.arange(datasets + 1) * points
        return _one_against_rest(self.probabilities(predictions), chances, starts).reshape(
            datasets, -1
        )


def _one_against_rest(probability: Floats, labels: Floats, starts: Ints) -> Floats:
    """Averaged over the classes for which a set has rows on both sides."""
    total, defined = np.zeros((2, len(labels)))
    binary = probability.shape[1] == 2
    for c in range(binary, probability.shape[1]):
        # Log odds still tell rows apart where a probability has rounded to 1.
        score = np.log(probability[:, 1] / probability[:, 0] if binary else probability[:, c])
        score = score.round(11)  # so that rounding does not break a tie
        values = auc_values(
            score, _order(score, starts), np.ascontiguousarray(labels[:, c]), starts
        )
        known = values == values
        np.add(total, values, out=total, where=known)
        defined += known
    return total / defined


def _order(score: Floats, starts: Ints) -> Ints:
    """Sorts each set. Those of one size go together, which is where NumPy is quick."""
    order, sizes = np.empty(len(score), np.int64), lengths(starts)
    for size in set(sizes.tolist()):
        first = starts[:-1][sizes == size, None]
        places = first + np.arange(size)
        order[places] = first + score[places].argsort()
    return order
